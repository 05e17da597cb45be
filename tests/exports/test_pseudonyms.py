import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rumorcore.core import Cascade
from rumorcore.exports.pseudonyms import Pseudonyms
from tests.support.reviews import reviewed_thread

USERS = [
    {"id": "mquill", "name": "Marta Quill | Harbour News"},
    {"id": "zm", "name": "Zoë Marsh"},
    {"id": "tt", "name": "田中太郎"},
    {"id": "tobias.wren"},
    {"id": "u5", "name": "Not"},
    {"id": "u6", "name": "Police"},
    {"id": "u7", "name": "Will Brown"},
]


def thread(text, **names):
    posts = [{"id": "0", "text": "The bridge has collapsed", "user": "mquill"}]
    posts += [
        {"id": str(at), "parent": "0", "text": text if at == 1 else "ok", "user": user["id"]}
        for at, user in enumerate(USERS[1:], 1)
    ]
    return Cascade(posts=posts, users=USERS, review={"names": names})


def shown(case):
    return Pseudonyms([case]).threads[0].case


def masked(text, **names):
    return shown(thread(text, **names)).posts[1].text


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("@MQuill and ＠mquill, u/mquill", "@account-1 and @account-1, @account-1"),
        ("@tobias.wren.", "@account-4."),
        ("@José_Núñez @Иван_Петров @ann-marie", "@mentioned-1 @mentioned-2 @mentioned-3"),
        ("@ann@social.example said", "@mentioned-1 said"),
        ("@田中太郎さん、田中太郎さんは", "@account-3さん、[account-3]さんは"),
        ("#MartaQuill _mquill_", "#[account-1] _[account-1]_"),
        ("Marta Quill's photo, says Zoe Marsh", "[account-1]'s photo, says [account-2]"),
        ("thanks marta. Ms Quill lies", "thanks [account-1]. Ms [account-1] lies"),
        ("Police and Mr Brown, ask Will", "[account-6] and Mr [account-7], ask [account-7]"),
        ("Ask marta.quill@mail.example", "Ask [address removed]"),
        ("youtube.com/c/Demo linkedin.com/in/demo", "[link removed] [link removed]"),
        ("https://blog.example/Marta%20Quill", "[link removed]"),
        ("https://social.example/@someone/1", "[link removed]"),
    ],
)
def test_accounts_are_masked_in_any_script(written, expected):
    assert masked(written) == expected


PHONES = "+44 7700 900123|07700900123|(202) 555-0147|202.555.0147|555-0147|+1 (202) 555‑0147"
PHONES += "|06 39 98 12 34|612 345 678|030/23125012|+44 (0)20 7946 0000|٠٧٧٠٠٩٠٠١٢٣|9123 4567"
STREETS = "12 Mill Lane|12 mill lane|Flat 3, 221B Demo St|40 West 5th Avenue|7 Elm Close|ZZ1 1ZZ"
STREETS += "|12 rue de la Gare|Calle Mayor, 12|Via Roma 5|Hauptstraße 12a|ул. Ленина, 5|中山路12号"


@pytest.mark.parametrize("phone", PHONES.split("|"))
def test_phone_numbers_are_masked(phone):
    assert masked(f"Call me on {phone}, today") == "Call me on [phone removed], today"


@pytest.mark.parametrize("street", STREETS.split("|"))
def test_street_addresses_are_masked(street):
    assert masked(f"I live at {street} now") == "I live at [address removed] now"


@pytest.mark.parametrize(
    "text",
    [
        "The police say the news is fake. The bridge is not closed",
        "Not so. Will it be by the marsh or the harbour? NOT there",
        "Meet @ 5, or @10am. See https://news.example/bridge/20260301123456",
        "On 2026-03-01 09:30, or 01.03.2026, or 1/3/2026, in 2019-2020, at 10.30-11.45",
        "It cost $123456789, or 1,234,567,890, or 1 500 000 000, or 2.345.678, for 1234567 homes",
        "There were 3 cars on the road, 2 lanes shut and 5 people in the street, via Reuters 2",
    ],
)
def test_ordinary_words_figures_and_links_stay(text):
    assert masked(text) == text


def test_what_was_masked_or_left_is_listed_and_the_user_decides():
    text = "Police say Marta Quill and Li are not at 12 Mill Lane: 07700 900123, @demo_press"
    assert [(own.written, own.masked) for own in Pseudonyms([thread(text)]).details] == [
        ("07700 900123", True),
        ("12 Mill Lane", True),
        ("Police", True),
        ("Marta Quill", True),
        ("not", False),
        ("@demo_press", True),
    ]
    kept = dict.fromkeys(["Police", "Marta Quill", "12 Mill Lane", "@demo_press"], False)
    assert masked(text, Li=True, **kept) == (
        "Police say Marta Quill and [name-1] are not at 12 Mill Lane: [phone removed], @demo_press"
    )


WORDS = ["not", "Not", "Police", "Marta", "Quill", "mquill", "Zoë", "Marsh", "田中太郎", "the", "7"]


@given(st.lists(st.tuples(st.sampled_from(WORDS), st.sampled_from([" ", ", ", "\n", "_", ""]))))
def test_running_text_changes_only_inside_square_brackets(pieces):
    text = f"So {''.join(word + gap for word, gap in pieces)} there"
    unchanged = re.split(r"\[.+?\]", masked(text))
    assert re.fullmatch(".+".join(map(re.escape, unchanged)), text, re.DOTALL)


def test_every_text_of_a_case_is_covered_and_the_review_follows_its_posts():
    told = "Says @demo_cabbie"
    case = reviewed_thread(conclusion=told, stances={"p1": "deny"}, claims=[{"text": told}])
    attachment = {"kind": "quote", "text": told, "url": "https://social.example/9"}
    source = dict(case.source) | {"community_note": told, "attachments": [attachment]}
    source |= {"columns": {"place": "demo_town"}, "reposted_by": ["demo_fan"]}
    piece = dict.fromkeys(["text", "title", "publisher", "rating"], told)
    piece |= {"checked": {"id": "demo_1", "claim": told, "against": told}}
    fields = {"claim": told, "speaker": "demo_alerts", "evidence": [piece], "event": told}
    case = Cascade(posts=[source, *case.posts[1:]], review=case.review.unbound(), **fields)
    text = shown(case).to_json()
    assert "demo_" not in text and "social.example" not in text
    review = Cascade.model_validate_json(text).review
    assert (review.stances, review.quotes[0].post) == ({"2": "deny"}, "2")
    assert (review.author, review.rating) == ("Demo Checker", "false")


def test_a_removed_link_is_not_given_again_in_full():
    link = {"kind": "link", "text": "The page", "url": "https://blog.example/story"}
    post = {"id": "1", "text": "See https://t.co/abc", "attachments": [link]}
    assert "blog.example" not in shown(Cascade(posts=[post])).to_json()


def test_an_account_has_one_pseudonym_across_threads_and_its_name_is_masked_in_all():
    other = Cascade(posts=[{"id": "1", "text": "Zoë Marsh saw Brown cows, @mquill", "user": "tt"}])
    post = Pseudonyms([thread("ok"), other]).threads[1].case.source
    assert (post.user, post.text) == ("account-3", "[account-2] saw Brown cows, @account-1")
