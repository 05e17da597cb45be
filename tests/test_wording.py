from rumorcore.core.text.wording import counted, shortened


def test_counts_agree_with_their_nouns():
    assert [counted(count, "reply") for count in (0, 1, 1200)] == [
        "0 replies",
        "1 reply",
        "1,200 replies",
    ]
    assert counted(2, "day") == "2 days"


def test_a_cut_is_marked_and_falls_between_words_where_there_are_any():
    assert shortened("the bridge is open", 18) == "the bridge is open"
    assert shortened("the bridge is open", 15) == "the bridge is…"
    assert shortened("橋は開いています", 4) == "橋は開い…"
