import pytest

from rumorcore.core import Claim, Evidence, Quote
from rumorcore.core.errors import LimitError
from rumorcore.desk import edits
from tests.support.cases import tree

ZOO = Claim(
    claim="The zoo has closed.",
    evidence=["It has lions.", "It is open. Come in."],
    review={
        "rating": "false",
        "bearings": {1: "refutes"},
        "quotes": [{"passage": 1, "text": "It is open."}],
    },
)


def all_restored(case):
    return edits.restored(case, case.review.lapsed)


def test_a_new_text_lapses_a_correction_and_one_call_restores_it():
    edited = edits.with_passage(ZOO, 1, text="It is open. Come")
    edited = edits.without_passage(edits.with_passage(edited, 1, text="It is open. Go!"), 0)
    assert (edited.review.bearings, edited.review.quotes[0].passage) == ({}, 0)
    back = all_restored(edited).review
    assert (back.bearings, back.lapsed) == ({0: "refutes"}, [])


def test_a_quotation_is_not_restored_onto_a_text_that_lacks_it():
    back = all_restored(edits.with_passage(ZOO, 1, text="It has closed.")).review
    assert back.quotes == [] and [own.kind for own in back.lapsed] == ["quote"]


def test_naming_a_passages_source_keeps_its_correction():
    named = edits.with_passage(ZOO, 1, publisher="Demo Zoo", enabled=False).review
    assert (named.bearings, named.lapsed) == ({1: "refutes"}, [])


def test_restoring_brings_a_removed_passage_back():
    removed = edits.with_more_evidence(edits.without_passage(ZOO, 1), [Evidence(text="New.")])
    assert removed.review.bearings == {}
    back = all_restored(removed)
    assert back.evidence[2] == ZOO.evidence[1] and back.review.bearings == {2: "refutes"}
    assert back.review.quotes == [Quote(passage=2, text="It is open.")]


def test_an_exact_copy_of_a_passage_does_not_inherit_its_correction():
    twins = Claim(
        claim="It fell.", evidence=["Same.", "Same."], review={"bearings": {0: "reports"}}
    )
    assert edits.without_passage(twins, 0).review.bearings == {}
    assert edits.without_passage(twins, 1).review.bearings == {0: "reports"}


def test_a_restored_rating_displaces_a_later_one_which_is_kept():
    rated_again = edits.with_review(ZOO.replace(claim="The zoo is shut."), rating="mixed")
    back = all_restored(rated_again)
    assert back.review.rating == "false" and [own.value for own in back.review.lapsed] == ["mixed"]
    assert edits.with_review(back, rating=None).review.rating is None
    assert all_restored(back).review.rating == "mixed"
    assert edits.without_lapsed(back, back.review.lapsed).review.lapsed == []


def test_a_claims_label_lapses_with_its_wording():
    labelled = Claim(claim="It fell.", evidence=[], label="true")
    negated = edits.with_fields(labelled, claim="It did not fall.")
    assert negated.label is None and edits.with_fields(negated, claim="It fell.").label == "true"
    assert all_restored(negated).label == "true" and all_restored(negated).review.lapsed == []


def test_rewording_a_threads_claim_keeps_its_stances():
    thread = tree([0, 0], review={"rating": "false", "stances": {"1": "deny"}})
    review = thread.replace(claim="Something else.").review
    assert (review.rating, review.stances) == (None, {"1": "deny"})


def test_a_long_source_post_keeps_its_evidence_and_limits_still_hold():
    long = edits.with_passage(tree([], ["word " * 600]), 0, text="It is open.")
    assert long.to_claim().evidence == [Evidence(text="It is open.")]
    with pytest.raises(LimitError):
        edits.with_fields(long, claim="x" * 2_001)
