import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rumorcore.core import Cascade, Claim
from rumorcore.core.errors import InputError, LimitError
from tests.support.cases import parents_of, tree


def post(post_id, parent=None, text="words", **more):
    return {"id": post_id, "parent": parent, "text": text, **more}


def test_numeric_ids_become_strings_and_an_empty_text_is_ordinary():
    cascade = Cascade(posts=[post(2, 1, ""), post(1)])
    assert parents_of(cascade) == {"1": None, "2": "1"}


def test_a_repeated_identical_post_counts_once():
    assert Cascade(posts=[post("1"), post("2", "1"), post("2", "1")]).size == 2


def test_an_absent_parent_becomes_a_stand_in_under_the_source():
    cascade = Cascade(posts=[post("1"), post("3", "2")])
    assert parents_of(cascade) == {"1": None, "2": "1", "3": "2"}
    assert cascade.post("2").missing


def test_further_parentless_posts_attach_to_the_earliest_with_a_note():
    cascade = Cascade(posts=[post("1", time="2026-03-02"), post("2", time="2026-03-01")])
    assert parents_of(cascade) == {"2": None, "1": "2"}
    assert "no parent" in cascade.notes[0]


@pytest.mark.parametrize(
    ("posts", "cause"),
    [
        ([post("1", "2"), post("2", "1")], "cycle: 1 → 2 → 1"),
        ([post("0"), post("1", "1")], "cycle: 1 → 1"),
        ([post("1"), post("1", text="other")], "Two different posts have the id '1'"),
        ([], "no posts"),
        ([post(1.23e18)], "rounded by a spreadsheet"),
    ],
)
def test_what_cannot_be_a_tree_is_refused_by_its_cause(posts, cause):
    with pytest.raises(InputError, match=cause):
        Cascade(posts=posts)


def test_a_chain_at_the_limit_needs_no_recursion_and_one_more_is_refused():
    chain = [post(at + 1, at or None) for at in range(20_001)]
    assert Cascade(posts=chain[:-1]).depths()[-1] == 19_999
    with pytest.raises(LimitError, match="20,000 posts"):
        Cascade(posts=chain)


@given(st.data())
def test_the_order_of_posts_changes_nothing(data):
    parents = [data.draw(st.integers(0, at)) for at in range(data.draw(st.integers(0, 12)))]
    cascade = tree(parents)
    assert Cascade(posts=data.draw(st.permutations(cascade.posts))) == cascade


def test_removing_a_post_keeps_its_replies_and_leaves_no_empty_stand_in():
    cascade = tree([0, 1, 0])
    assert [p.missing for p in cascade.without(["1"]).posts] == [False, True, False, False]
    assert list(parents_of(cascade.without(["1"]).without(["2"]))) == ["0", "3"]


def test_any_post_can_be_the_source():
    assert parents_of(tree([0, 1, 0]).rooted_at("1")) == {"1": None, "2": "1"}


def test_a_stored_case_has_a_version_and_opens_whole(bridge):
    cascade = bridge.with_claim(Claim(claim="It fell", speaker="demo", evidence=["It stands"]))
    stored = json.loads(cascade.to_json())
    assert stored["version"] == 2
    assert dict(Cascade(**stored)) == dict(cascade)
    with pytest.raises(InputError, match="format version 3"):
        Cascade(**stored | {"version": 3})


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"claim": " ", "evidence": ["x"]}, "claim is empty"),
        ({"claim": "x" * 2_001, "evidence": ["x"]}, "2,000 characters"),
        ({"claim": "x", "evidence": ["x"] * 101}, "100 pieces"),
        ({"claim": "x", "evidence": ["x" * 100_001]}, "100,000 characters"),
    ],
)
def test_a_claim_that_cannot_be_checked_is_refused_by_its_cause(fields, cause):
    with pytest.raises(InputError, match=cause):
        Claim(**fields)
