import pytest

from rumorcore import Predictor
from rumorcore.runtime.encoder import DEFAULT_ENCODER
from rumorcore.schema import Claim
from rumorcore.schema.errors import CheckpointError
from tests.support.cases import example

CLAIM = "The Exampleton zoo has closed."
SUPPORT = "The Exampleton zoo shut its gates for good on Monday, and its animals have been moved."
REFUTATION = "The Exampleton zoo is open as usual and has never closed."
REPORT = "A viral post says that the Exampleton zoo has closed."
UNRELATED = "Bananas are grown in over a hundred countries, and are rich in potassium."


def check(predictor, *evidence, claim=CLAIM):
    return predictor.predict(Claim(claim=claim, evidence=list(evidence)))


@pytest.mark.parametrize(
    ("evidence", "label"),
    [
        (SUPPORT, "true"),
        (REFUTATION, "false"),
        (UNRELATED, "unverified"),
        (REPORT, "unverified"),
        (f"{REPORT} That is false. The zoo is open every day.", "false"),
        (f"{REPORT} This is a hoax.", "false"),
    ],
)
def test_the_verdict_follows_the_evidence(predictor, evidence, label):
    prediction = check(predictor, evidence)
    assert (prediction.label, list(prediction.models)) == (label, ["nli", "get"])
    assert "Fool Me Twice" in prediction.record


def test_a_bare_allegation_is_not_taken_for_a_refutation(predictor):
    claim = "the city council banned dogs from all parks"
    assert check(predictor, f"Some residents allege {claim}.", claim=claim).label == "unverified"
    assert check(predictor, f"Posts falsely claim that {claim}.", claim=claim).label == "false"


def test_negating_a_claim_flips_its_verdict(predictor):
    negated = "The Exampleton zoo has not closed."
    assert [check(predictor, own, claim=negated).label for own in (SUPPORT, REFUTATION)] == [
        "false",
        "true",
    ]


def test_each_passage_has_a_bearing_and_conflict_is_reported(predictor):
    prediction = check(predictor, f"It rained. {SUPPORT}", UNRELATED, REFUTATION)
    found = [(own.bearing, own.sentence) for own in prediction.passages]
    assert found == [("supports", SUPPORT), ("neither", UNRELATED), ("refutes", REFUTATION)]
    assert "conflicting" in prediction.headline and not prediction.conclusive


def test_a_passage_that_is_switched_off_is_not_read(predictor):
    prediction = check(predictor, {"text": SUPPORT, "enabled": False}, REFUTATION)
    assert prediction.probabilities == check(predictor, REFUTATION).probabilities
    assert [own.index for own in prediction.passages] == [1]


def test_the_deciding_sentence_is_found_at_the_end_of_a_long_article(predictor):
    prediction = check(predictor, f"{UNRELATED} " * 600 + REFUTATION)
    assert (prediction.label, prediction.passages[0].sentence) == ("false", REFUTATION)
    assert "text-cut" in [notice.code for notice in prediction.warnings]


def test_a_cascades_evidence_is_checked_beside_its_replies(predictor, bridge):
    prediction = predictor.predict(bridge.with_claim(example("bridge-claim")))
    assert prediction.claim.label == "false"
    assert prediction.probabilities == predictor.predict(bridge).probabilities


def test_attention_lands_on_the_passages_own_words(predictor):
    (excerpt,) = predictor.attention(Claim(claim=CLAIM, evidence=[SUPPORT]))
    assert [SUPPORT[word.start : word.end] for word in excerpt.words[:3]] == SUPPORT.split()[:3]
    assert sum({word.form: word.weight for word in excerpt.words}.values()) == pytest.approx(1)
    assert {word.weight for word in excerpt.words if not word.kept} == {0}


def test_a_model_that_does_no_inference_is_refused():
    with pytest.raises(CheckpointError, match="lacks weights"):
        check(Predictor(nli_model=str(DEFAULT_ENCODER), device="cpu"), SUPPORT)
