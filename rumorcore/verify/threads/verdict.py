"""A thread's headline, which names a label only where that has often been right."""

import math
from collections.abc import Mapping

from rumorcore.core.prediction import Prediction, Replies
from rumorcore.models.checkpoints.record import TrackRecord

CANNOT_TELL = "Cannot tell from the thread"
_STANDARD_ERRORS = 2


def thread_prediction(
    verdict: Prediction, record: TrackRecord | None, replies: Replies
) -> Prediction:
    """The models' verdict under its headline, with what the replies say."""
    changes = dict(replies) | {
        "disputed": replies.dispute.disputed,
        "corrected": bool(replies.corrected_stances),
        "headline": f"{'Likely' if verdict.conclusive else 'Leans'} {verdict.label}",
    }
    if reason := _reason_to_abstain(verdict, record):
        changes |= {"headline": CANNOT_TELL, "abstains": True, "conclusive": False}
        changes |= {"record": reason, "lean": _lean(verdict)}
    return verdict.model_copy(update=changes)


def _lean(verdict: Prediction) -> str | None:
    if _lacks_source(verdict):
        return None
    label, chance = max(verdict.probabilities.items(), key=lambda pair: pair[1])
    return f"The models lean towards {label} ({chance:.0%}), which is not enough to rely on."


def _lacks_source(verdict: Prediction) -> bool:
    return any(notice.code == "source-missing" for notice in verdict.warnings)


def _reason_to_abstain(verdict: Prediction, record: TrackRecord | None) -> str | None:
    if _lacks_source(verdict):
        return "The source post is absent, so there is no claim to judge."
    if any(notice.code == "other-language" for notice in verdict.warnings):
        return "How often the models are right in this language has not been measured."
    if verdict.confidence < max(verdict.probabilities.values()):
        return "The models are split on whether this is a rumor at all."
    if record and not names_label(record, verdict.label, verdict.probabilities):
        return f"A lead like this has been wrong too often. {verdict.record}"
    return None


def names_label(record: TrackRecord, label: str, probabilities: Mapping[str, float]) -> bool:
    """Whether a headline may name it: it leads the chart, and its record is good enough."""
    confidence = probabilities[label]
    if confidence < max(probabilities.values()):
        return False
    if record.named_from is None:
        return beats_guessing(record, label, confidence)
    return confidence >= record.named_from.get(label, math.inf)


def beats_guessing(record: TrackRecord, label: str, confidence: float) -> bool:
    """Whether such verdicts beat both a label drawn at random and always saying this one."""
    band = record.band(label, confidence)
    if band is None:  # with no record at all, nothing speaks against it
        return not any(record.bands.values())
    guessing = max(1 / len(record.bands), record.shares.get(label, 0))
    error = math.sqrt(guessing * (1 - guessing) / band.cases)
    return band.right / band.cases > guessing + _STANDARD_ERRORS * error
