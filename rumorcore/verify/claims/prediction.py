"""A claim's verdict in words: its headline, its record and its warnings."""

from collections.abc import Sequence

from rumorcore.core import Claim, Notice, Prediction
from rumorcore.core.fields import CLAIM_LABELS
from rumorcore.core.prediction import ModelVerdict
from rumorcore.models.checkpoints.config import Config
from rumorcore.models.checkpoints.record import TrackRecord
from rumorcore.verify.claims import notices
from rumorcore.verify.claims.corrections import with_given_bearing
from rumorcore.verify.claims.dates import days_of
from rumorcore.verify.claims.reading import PassageReading
from rumorcore.verify.claims.verdict import Verdict, material_of, verdict_of

CONFLICT = "Cannot tell: the evidence is conflicting"
UNVERIFIED = "Unverified by this evidence"
_UNCALIBRATED = Notice(
    code="uncalibrated",
    message="This inference model's probabilities are not calibrated: read them as a ranking.",
)


def model_verdict(verdict: Verdict) -> ModelVerdict:
    probabilities = dict(zip(CLAIM_LABELS, verdict.probabilities.tolist(), strict=True))
    return ModelVerdict(label=verdict.label, probabilities=probabilities)


def claim_prediction(
    claim: Claim, read: Sequence[PassageReading], config: Config | None
) -> Prediction:
    """`config` is the reader's, and None for an inference model that has not been measured."""
    readings = [with_given_bearing(claim, reading) for reading in read]
    days = days_of(claim)
    verdict = verdict_of(readings, days)
    deciding = verdict.deciding
    corrected = any(reading.basis == "review" for reading in readings)
    is_given = deciding.takes_side and deciding.basis in ("rating", "review")
    measured_languages = config.languages if config else ["en"]
    record = None
    if config:
        record = config.records.get(material_of(claim, readings, verdict), config.record)

    doubts = {
        "the evidence may be conflicting": verdict.opposing is not None,
        "the evidence is over a year old": deciding.takes_side
        and deciding.index in notices.old_passages(claim, days)
        and not is_given,
        "accuracy in this language is unmeasured": deciding.language not in measured_languages
        and not is_given,
        "accuracy of this choice of models is unmeasured": not (config or is_given),
    }
    endings = [ending for ending, holds in doubts.items() if holds]
    is_sure = is_given or bool(record and record.is_conclusive(verdict.label, verdict.confidence))
    conclusive = is_sure and not endings
    if deciding.language not in measured_languages:
        record = None

    return Prediction(
        id=claim.id,
        kind=claim.kind,
        **dict(model_verdict(verdict)),
        conclusive=conclusive,
        models={},
        calibrated=config is not None,
        headline=_headline(verdict, conclusive, endings),
        record=_record_words(verdict, record, corrected),
        warnings=[
            *notices.conflict_notice(verdict, days),
            *notices.age_notice(claim, days),
            *notices.language_notice(readings, measured_languages),
            *notices.windows_notice(readings),
            *([] if config else [_UNCALIBRATED]),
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
    if verdict.deciding.basis == "rating":
        return "This follows the published rating of a fact-check of the same claim."
    if record is None:
        return "How often verdicts like this are right has not been measured."
    return record.words(verdict.label, verdict.confidence)
