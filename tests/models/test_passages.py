from hypothesis import given
from hypothesis import strategies as st

from rumorcore.core import Evidence
from rumorcore.models.evidence.passages import snippets_to_join, windows_of

CLAIM = "The harbour bridge collapsed."


def filler(start, count):
    return " ".join(
        f"Stall {number} at the market was busy." for number in range(start, start + count)
    )


def test_an_article_is_read_at_its_title_lead_closest_stretch_and_end():
    quotation = "A post says the harbour bridge collapsed."
    middle = f"{filler(0, 60)} {quotation} It did not. {filler(60, 60)}"
    text = f"It began on Monday. {middle} We rate it false."
    windows, partial = windows_of(CLAIM, Evidence(text=text, title="A bridge rumor"))
    assert partial
    assert windows[0].sentences[:2] == ("A bridge rumor", "It began on Monday.")
    assert (quotation, "It did not.") in [window.sentences[:2] for window in windows]
    assert windows[-1].sentences[-1] == "We rate it false."


def test_a_line_that_only_dates_the_page_is_not_read():
    (window,), _ = windows_of(CLAIM, Evidence(text="Published 11 April 2019\n\nThe bridge fell."))
    assert window.sentences == ("The bridge fell.",)


@given(st.integers(1, 200))
def test_no_sentence_is_read_twice_and_a_cut_is_reported(count):
    windows, partial = windows_of(CLAIM, Evidence(text=filler(0, count)))
    read = [sentence for window in windows for sentence in window.sentences]
    assert len(set(read)) == len(read)
    assert partial == (len(read) < count)


def test_only_short_passages_are_joined():
    short, long = Evidence(text="It fell."), Evidence(text=filler(0, 30))
    assert snippets_to_join({0: short, 1: long}) == {}
    assert list(snippets_to_join({0: short, 1: long, 2: short})) == [0, 2]
