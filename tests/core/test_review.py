import datetime
import json

import pytest

from rumorcore import Cascade, Claim
from rumorcore.core.errors import InputError
from tests.support.cases import tree

BRIDGE = Claim(
    claim="The bridge has collapsed.",
    evidence=["It rained.", "The bridge is open."],
    review={
        "rating": "false",
        "conclusion": "It stands.",
        "claims": [{"text": "The bridge fell."}],
        "claim_bearings": {"The bridge fell.": {"1": "refutes"}},
        "bearings": {"1": "refutes"},
        "quotes": [{"passage": 1, "text": "The bridge is open."}],
    },
)


def edited_by_hand(case, **fields):
    return type(case)(**json.loads(case.to_json()) | fields)


def test_a_review_written_by_index_survives_a_round_trip():
    review = {"rating": "Missing context", "bearings": {"0": "reports"}}
    evidence = {"text": "It fell.", "date": "11 April 2019"}
    claim = Claim(claim="It fell", evidence=[evidence], review=review, as_of="2026-03-01")
    again = edited_by_hand(claim)
    assert again == claim and not again.notes
    assert (again.review.rating, again.review.bearings) == ("missing-context", {0: "reports"})
    assert (again.as_of, again.evidence[0].day) == (
        datetime.date(2026, 3, 1),
        datetime.date(2019, 4, 11),
    )


def test_a_new_wording_lapses_what_was_judged_and_the_old_one_brings_it_back():
    negated = edited_by_hand(BRIDGE, claim="The bridge has not collapsed.")
    review = negated.review
    assert not (review.has_finding or review.bearings or review.claims or review.claim_bearings)
    assert review.quotes == BRIDGE.review.quotes and "5 judgements" in negated.notes[0]
    assert edited_by_hand(negated, claim="The bridge  has collapsed.").review.rating == "false"
    assert negated.replace(claim=BRIDGE.claim) == BRIDGE


def test_corrections_follow_a_passage_that_moves_and_lapse_with_its_text():
    moved = edited_by_hand(BRIDGE, evidence=["The bridge is open.", "It rained."])
    assert (moved.review.bearings, moved.review.quotes[0].passage) == ({0: "refutes"}, 0)
    assert moved.separate("The bridge fell.").review.bearings == {0: "refutes"}
    changed = edited_by_hand(BRIDGE, evidence=["It rained.", "Police confirmed it."]).review
    assert not (changed.bearings or changed.quotes) and changed.rating == "false"


def test_a_stance_follows_its_post_when_ids_are_line_numbers():
    def pasted(*replies):
        posts = [{"id": at, "parent": 1, "text": text} for at, text in enumerate(replies, 2)]
        return [{"id": 1, "text": "The bridge fell"}, *posts]

    thread = Cascade(posts=pasted("Fake", "Wow"), review={"stances": {"2": "deny"}})
    assert edited_by_hand(thread, posts=pasted("Oh", "Wow", "Fake")).review.stances == {"4": "deny"}
    assert edited_by_hand(thread, posts=pasted("Wow")).review.stances == {}


def test_a_bad_entry_is_named_and_the_good_ones_stay():
    review = {
        "rating": "flase",
        "conclusoin": "No.",
        "stances": {"1": "deny", "2": "suport"},
        "bearings": {"0": "refutes", "first": "refutes"},
        "quotes": [{"post": "1"}, "words"],
    }
    thread = tree([0, 0], evidence=["It stands."], review=review)
    assert (thread.review.stances, thread.review.bearings) == ({"1": "deny"}, {0: "refutes"})
    assert len(thread.review.quotes) == 1 and len(thread.notes) == 5
    for named in ("flase", "conclusoin", "stances.2: suport", "bearings.first", "words"):
        assert named in " ".join(thread.notes)


@pytest.mark.parametrize("other", [{"stars": 4}, ["a"], True])
def test_files_that_use_our_keys_for_something_else_still_open(other):
    evidence = {"text": "It fell.", "date": other, "rating": other, "title": other}
    claim = Claim(claim="It fell", evidence=[evidence], review=other, as_of=other)
    assert claim.evidence == Claim(claim="It fell", evidence="It fell.").evidence
    assert claim.as_of is None and not (claim.review and claim.review.rating)


@pytest.mark.parametrize("written", ["2026", 2026, "202603"])
def test_a_bare_year_or_month_is_no_day_in_1970(written):
    claim = Claim(claim="It fell", evidence=[{"text": "It did.", "date": written}], as_of=written)
    assert claim.as_of is None and claim.evidence[0].day is None
    assert [str(written) in note for note in claim.notes] == [True, True]
    with pytest.raises(InputError, match="not a date"):
        Cascade(posts=[{"id": 1, "text": "It fell", "time": written}])


@pytest.mark.parametrize(
    ("evidence", "cause"),
    [
        ([], "no evidence"),
        ([" "], "no evidence"),
        ({"text": "No", "enabled": False}, "switched off"),
    ],
)
def test_an_unfinished_claim_is_kept_and_says_what_it_lacks(evidence, cause):
    with pytest.raises(InputError, match=cause):
        edited_by_hand(Claim(claim="It fell", evidence=evidence)).check_complete()


def test_a_cases_key_ignores_what_is_added_and_tells_files_apart():
    thread = tree([0], ["The zoo closed", "No"], id="1")
    longer = tree([0, 1], ["The zoo closed", "No", "Yes"], id="1", claim="It closed.")
    assert thread.key == longer.key != tree([0], ["The dam broke", "No"], id="1").key
    assert BRIDGE.key == BRIDGE.replace(evidence=[]).key != BRIDGE.replace(claim="Other").key
