"""How a verdict follows from its passages, whatever the model read in them."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rumorcore.core import Claim
from rumorcore.verify.claims.prediction import claim_prediction
from rumorcore.verify.claims.readers import reader_of
from rumorcore.verify.claims.reading import PassageReading
from rumorcore.verify.claims.verdict import verdict_of

CLAIM = "The Exampleton bridge is closed."
SUPPORTS, REFUTES = (0.997, 0.001, 0.001, 0.001), (0.001, 0.997, 0.001, 0.001)
REPORTS, NEITHER = (0.05, 0.01, 0.93, 0.01), (0.01, 0.01, 0.01, 0.97)
chances = st.tuples(*[st.floats(0.001, 1)] * 4)


def readings_of(rows, accuracy=None, language="en", share_read=1):
    return [
        PassageReading(
            np.array(row) / sum(row), "A sentence.", accuracy, language, share_read, index=at
        )
        for at, row in enumerate(rows)
    ]


@pytest.fixture
def judge(predictor):
    def judged(*rows, evidence=None, language="en", share_read=1, claim=CLAIM, **fields):
        case = Claim(claim=claim, evidence=evidence or ["A sentence."] * len(rows), **fields)
        accuracy = reader_of(predictor.member("nli")).accuracy
        return claim_prediction(case, readings_of(rows, accuracy, language, share_read))

    return judged


def warning(prediction, code):
    return next(notice.message for notice in prediction.warnings if notice.code == code)


@given(st.lists(chances, min_size=1, max_size=8))
def test_true_needs_a_passage_that_supports_and_false_one_that_refutes(rows):
    readings = readings_of(rows)
    verdict, bearings = verdict_of(readings), {own.finding().bearing for own in readings}
    assert verdict.probabilities.sum() == pytest.approx(1)
    if verdict.label == "unverified":
        assert bearings == {"neither"} or verdict.conflicting
    else:
        assert {"true": "supports", "false": "refutes"}[verdict.label] in bearings


def test_reports_and_undecisive_passages_outweigh_nothing(judge):
    crowded = judge(*[REPORTS] * 40, (0.1, 0.6, 0.1, 0.2), *[NEITHER] * 40)
    assert crowded.probabilities == pytest.approx({"true": 0.1, "false": 0.6, "unverified": 0.3})
    assert judge(*[REPORTS] * 40).headline == "Unverified by this evidence"


def test_a_conflict_abstains_and_a_weak_objection_only_withholds_likely(judge):
    conflict = judge(SUPPORTS, REFUTES)
    assert (conflict.abstains, conflict.conclusive, conflict.label) == (True, False, "unverified")
    assert "conflicting" in conflict.headline
    objected = judge(SUPPORTS, (0.2, 0.5, 0.1, 0.2))
    assert (objected.abstains, objected.conclusive, objected.label) == (False, False, "true")
    assert "passage 2 refutes" in warning(objected, "conflicting-evidence")


def test_a_conflict_says_which_side_is_newer(judge):
    evidence = [{"text": "Shut.", "date": "2024-03-07"}, "Published 20 November 2026\n\nOpen."]
    found = judge(SUPPORTS, REFUTES, evidence=evidence, as_of="2026-12-01")
    assert (found.label, found.abstains) == ("false", True)
    assert "refutes it is newer" in warning(found, "conflicting-evidence")
    assert "passage 1 (2024-03-07) dates" in warning(found, "old-evidence")


@pytest.mark.parametrize(("as_of", "is_old"), [("2020-04-01", False), ("2020-04-20", True)])
def test_evidence_is_old_by_the_as_of_date(judge, as_of, is_old):
    found = judge(SUPPORTS, evidence=[{"text": "Shut.", "date": "2019-04-11"}], as_of=as_of)
    assert ("old-evidence" in [notice.code for notice in found.warnings]) == is_old
    assert found.conclusive != is_old


def test_the_verdict_follows_a_correction_and_quotes_no_record(judge):
    found = judge(SUPPORTS, NEITHER, review={"bearings": {0: "reports", 1: "refutes"}})
    assert (found.label, found.corrected) == ("false", True)
    assert [passage.basis for passage in found.passages] == ["review", "review"]
    assert "in 10" not in found.record
    assert not judge(SUPPORTS, review={"bearings": {0: "supports"}}).corrected


@pytest.mark.parametrize(("rated", "label"), [(CLAIM, "false"), ("It is open.", "unverified")])
def test_a_rating_counts_only_for_the_claim_that_it_was_found_for(judge, rated, label):
    evidence = [{"text": "A check.", "rating_means": {"claim": rated, "bearing": "refutes"}}]
    assert judge(NEITHER, evidence=evidence).label == label


def test_an_unmeasured_language_is_never_conclusive(judge):
    found = judge(REFUTES, language="fi")
    assert not found.conclusive and "in 10" not in found.record
    assert "'fi'" in warning(found, "other-language")


def test_the_record_is_that_of_material_like_the_users(judge):
    assert "short passage" in judge(SUPPORTS).record
    assert "whole article" in judge(SUPPORTS, evidence=["A sentence. " * 200]).record
    assert "several passages" in judge(SUPPORTS, NEITHER).record
    assert "other languages" in judge(SUPPORTS, language="es").record
    assert "when sure, and sure of" in judge(SUPPORTS).record


def test_a_verdict_on_text_that_was_not_all_read_only_leans(judge):
    found = judge(REFUTES, share_read=0.59)
    assert (found.conclusive, found.headline.split(";")[0]) == (False, "Leans false")
    assert "59% of passage 1" in warning(found, "text-cut")


def test_an_old_rating_only_leans(judge):
    rated = {"text": "A check.", "rating_means": {"claim": CLAIM, "bearing": "refutes"}}
    assert judge(NEITHER, evidence=[rated]).headline == "Likely false"
    old = judge(NEITHER, evidence=[rated | {"date": "2012-05-01"}])
    assert (old.conclusive, old.headline) == (False, "Leans false; the evidence is over a year old")


def test_evidence_from_after_the_as_of_date_is_pointed_out(judge):
    found = judge(SUPPORTS, evidence=[{"text": "Shut.", "date": "2026-03-01"}], as_of="2020-01-01")
    assert "passage 1 (2026-03-01)" in warning(found, "later-evidence")


@pytest.mark.parametrize(
    ("claim", "language", "date", "label"),
    [
        ("The bridge is closed today.", "en", "2026-04-01", "unverified"),
        ("Today the bridge is closed.", "en", "2026-04-01", "unverified"),
        ("The Bridge Is Closed Today", "en", "2026-04-01", "unverified"),
        ("THE BRIDGE IS CLOSED TODAY", "en", "2026-04-01", "unverified"),
        ("The bridge is closed today.", "en", "2026-05-30", "true"),
        ("The bridge is now closed.", "en", "2026-04-01", "true"),
        ("The bridge is currently closed.", "en", "2025-11-01", "unverified"),
        ("El puente está cerrado hoy.", "es", "2026-04-01", "unverified"),
        ("大桥今天封闭了。", "zh", "2026-04-01", "unverified"),
        ("The Exampleton Today said that the bridge is known.", "en", "2025-11-01", "true"),
    ],
)
def test_evidence_from_long_before_a_claim_about_now_takes_no_side(
    judge, claim, language, date, label
):
    fields = {"evidence": [{"text": "Shut.", "date": date}], "as_of": "2026-06-01"}
    found = judge(SUPPORTS, claim=claim, language=language, **fields)
    assert found.label == label
    assert (found.passages[0].basis == "date") == (label == "unverified")
    corrected = judge(SUPPORTS, claim=claim, review={"bearings": {0: "supports"}}, **fields)
    assert corrected.label == "true"
