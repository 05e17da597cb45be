import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rumorcore.core import Cascade
from rumorcore.exports.pseudonyms import Pseudonyms, names_in_text
from tests.support.reviews import reviewed_thread

USERS = [
    {"id": "mquill", "name": "Marta Quill | Harbour News"},
    {"id": "zm", "name": "Zoë Marsh"},
    {"id": "tt", "name": "田中太郎"},
    {"id": "tobias.wren"},
    {"id": "u5", "name": "Not"},
    {"id": "u6", "name": "Police"},
]


def thread(text, **names):
    posts = [{"id": "0", "text": "The bridge has collapsed", "user": "mquill"}]
    posts += [
        {"id": str(at), "parent": "0", "text": text if at == 1 else "ok", "user": user["id"]}
        for at, user in enumerate(USERS[1:], 1)
    ]
    return Cascade(posts=posts, users=USERS, review={"names": names})


def masked(text, **names):
    case = thread(text, **names)
    return Pseudonyms(case).case(case).posts[1].text


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("@MQuill and ＠mquill, u/mquill", "@account-1 and @account-1, @account-1"),
        ("@tobias.wren.", "@account-4."),
        ("@José_Núñez @Иван_Петров @ann-marie", "@mentioned-1 @mentioned-2 @mentioned-3"),
        ("@ann@social.example said", "@mentioned-1 said"),
        ("@田中太郎さん、田中太郎さんは", "@account-3さん、[account-3]さんは"),
        ("#MartaQuill _mquill_", "#[account-1] _[account-1]_"),
        ("Marta Quill's photo, says Zoe Marsh", "[account-1]'s photo, says [account-2]"),
        ("Thanks Marta. Ms Quill lies", "Thanks [account-1]. Ms [account-1] lies"),
        ("Ask marta.quill@mail.example", "Ask [address removed]"),
        ("youtube.com/c/Demo linkedin.com/in/demo", "[link removed] [link removed]"),
        ("https://blog.example/Marta%20Quill", "[link removed]"),
        ("https://social.example/@someone/1", "[link removed]"),
    ],
)
def test_accounts_are_replaced_in_any_script(written, shown):
    assert masked(written) == shown


@pytest.mark.parametrize(
    "text",
    [
        "The police say the news is fake. The bridge is not closed",
        "Not so. Police were at the marsh by the harbour",
        "Meet @ 5, or @10am. See https://news.example/bridge",
    ],
)
def test_ordinary_words_and_links_stay(text):
    assert masked(text) == text


def test_possible_leftovers_are_listed_and_the_user_decides():
    text = "Police say Marta Quill and Li are not there"
    listed = [(name.written, name.replaced) for name in names_in_text(thread(text))]
    assert listed == [("Police", False), ("Marta Quill", True), ("not", False)]
    choices = {"Police": True, "Marta Quill": False, "Li": True}
    assert masked(text, **choices) == "[account-6] say Marta Quill and [name-1] are not there"


WORDS = ["not", "Not", "Police", "Marta", "Quill", "mquill", "Zoë", "Marsh", "田中太郎", "the", "7"]


@given(st.lists(st.tuples(st.sampled_from(WORDS), st.sampled_from([" ", ", ", "\n", "_", ""]))))
def test_running_text_changes_only_inside_square_brackets(pieces):
    text = f"So {''.join(word + gap for word, gap in pieces)} there"
    unchanged = re.split(r"\[account-\d\]", masked(text))
    assert re.fullmatch(".+".join(map(re.escape, unchanged)), text, re.DOTALL)


def test_every_text_of_a_case_is_covered_and_the_review_follows_its_posts():
    told = "Says @demo_cabbie"
    case = reviewed_thread(conclusion=told, stances={"p1": "deny"}, claims=[{"text": told}])
    attachment = {"kind": "quote", "text": told, "url": "https://social.example/9"}
    source = dict(case.source) | {"community_note": told, "attachments": [attachment]}
    piece = dict.fromkeys(["text", "title", "publisher", "rating"], told)
    piece |= {"checked": {"id": "demo_1", "claim": told, "against": told}}
    case = case.replace(
        posts=[source, *case.posts[1:]], claim=told, speaker="demo_alerts", evidence=[piece]
    )
    shown = Pseudonyms(case).case(case)
    assert "demo_" not in shown.to_json() and "social.example" not in shown.to_json()
    assert (shown.review.stances, shown.review.quotes[0].post) == ({"2": "deny"}, "2")
    assert shown.review.author == "Demo Checker"
