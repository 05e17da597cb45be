"""A claim's verdict in words: its headline, its record and its warnings."""

from collections.abc import Sequence

from rumorcore.core import Claim, Prediction
from rumorcore.core.fields import CLAIM_LABELS
from rumorcore.core.prediction import ModelVerdict
from rumorcore.models.checkpoints.record import TrackRecord
from rumorcore.verify.claims import notices
from rumorcore.verify.claims.corrections import with_given_bearing
from rumorcore.verify.claims.dates import days_of
from rumorcore.verify.claims.reading import PassageReading
from rumorcore.verify.claims.verdict import Verdict, material_of, verdict_of

CONFLICT = "Cannot tell: the evidence is conflicting"
UNVERIFIED = "Unverified by this evidence"
_BY_BASIS = {
    "rating": "This follows the published rating of a fact-check of the same claim.",
    "date": "This follows from the evidence's date, so no measured record applies.",
}


def model_verdict(verdict: Verdict) -> ModelVerdict:
    probabilities = dict(zip(CLAIM_LABELS, verdict.probabilities.tolist(), strict=True))
    return ModelVerdict(label=verdict.label, probabilities=probabilities)


def claim_prediction(claim: Claim, read: Sequence[PassageReading]) -> Prediction:
    readings = [with_given_bearing(claim, reading) for reading in read]
    days = days_of(claim)
    verdict = verdict_of(readings, days)
    deciding, accuracy = verdict.deciding, verdict.deciding.accuracy
    corrected = any(reading.basis == "review" for reading in readings)
    is_given = deciding.takes_side and deciding.basis in ("rating", "review")
    record = None
    if accuracy and deciding.is_in_measured_language:
        record = accuracy.records.get(material_of(claim, readings, verdict), accuracy.overall)

    is_judged_by_a_model = deciding.takes_side and deciding.basis != "review"
    doubts = {
        "the evidence may be conflicting": verdict.opposing is not None,
        "the evidence is over a year old": is_judged_by_a_model
        and deciding.index in notices.old_passages(claim, days),
        "not all of the evidence was read": not is_given
        and any(reading.share_read < 1 for reading in readings),
        "accuracy in this language is unmeasured": not (
            is_given or deciding.is_in_measured_language
        ),
        "accuracy of this choice of models is unmeasured": not (is_given or accuracy),
    }
    endings = [ending for ending, holds in doubts.items() if holds]
    is_sure = is_given or bool(record and record.is_conclusive(verdict.label, verdict.confidence))
    conclusive = is_sure and not endings and deciding.basis != "date"

    return Prediction(
        id=claim.id,
        kind=claim.kind,
        **dict(model_verdict(verdict)),
        conclusive=conclusive,
        models={},
        calibrated=accuracy is not None,
        headline=_headline(verdict, conclusive, endings),
        record=_record_words(verdict, record, corrected),
        warnings=[
            *notices.conflict_notice(verdict, days),
            *notices.outdated_notice(readings, days),
            *notices.age_notice(claim, days),
            *notices.later_notice(claim, days),
            *notices.language_notice(readings),
            *notices.unread_notice(readings),
            *dict.fromkeys(reading.notice for reading in readings if reading.notice),
        ],
        passages=[reading.finding() for reading in readings],
        abstains=verdict.conflicting,
        corrected=corrected,
    )


def _headline(verdict: Verdict, conclusive: bool, endings: Sequence[str]) -> str:
    if verdict.conflicting:
        return CONFLICT
    if not verdict.deciding.takes_side:
        return "; ".join([UNVERIFIED, *endings])
    return "; ".join([f"{'Likely' if conclusive else 'Leans'} {verdict.label}", *endings])


def _record_words(verdict: Verdict, record: TrackRecord | None, corrected: bool) -> str:
    if corrected:
        return "This follows the reviewer's corrections, so no measured record applies."
    if verdict.conflicting:
        return "Passages on both sides are clear. Weigh their sources and their dates."
    if verdict.deciding.basis in _BY_BASIS:
        return _BY_BASIS[verdict.deciding.basis]
    if record is None:
        return "How often verdicts like this are right has not been measured."
    words = record.words(verdict.label, verdict.confidence)
    accuracy = verdict.deciding.accuracy
    if accuracy and accuracy.overall.when_sure and verdict.deciding.takes_side:
        words += f" In all, the reader is {accuracy.overall.when_sure.words}."
    return words
