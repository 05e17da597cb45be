"""Warnings, and what they do to a verdict."""

from collections.abc import Collection, Iterator
from typing import Any

from rumorcore.core import Case, Notice, Prediction
from rumorcore.core.text.language import other_language
from rumorcore.models.checkpoints.ensemble import Opinion
from rumorcore.models.checkpoints.record import TrackRecord

# With any of these a verdict is never conclusive, and its headline ends in these words.
_HEADLINE_ENDINGS = {
    "source-missing": "the source post is absent",
    "other-language": "accuracy in this language is unmeasured",
    "other-platform": "accuracy on this platform is unmeasured",
    "uncalibrated": "accuracy of this choice of models is unmeasured",
}


def language_notices(case: Case, known: Collection[str]) -> Iterator[Notice]:
    if code := other_language(case, known):
        trained = "English" if set(known) == {"en"} else f"the training data's ({', '.join(known)})"
        yield Notice(
            code="other-language",
            message=f"The language of the text is not {trained}: it looks like '{code}'. "
            "Accuracy in that language is unmeasured.",
        )


def prediction_of(
    case: Case,
    at: int,
    combined: Opinion,
    opinions: dict[str, Opinion],
    notices: list[Notice],
    **details: Any,
) -> Prediction:
    verdict, record = combined.on(at), combined.record
    label, confidence = verdict.label, verdict.probabilities[verdict.label]
    if record is None:
        message = "These models' probabilities are not calibrated together: read them as a ranking."
        notices = [*notices, Notice(code="uncalibrated", message=message)]
    codes = {notice.code for notice in notices}
    endings = [ending for code, ending in _HEADLINE_ENDINGS.items() if code in codes]
    conclusive = not endings and record is not None and record.is_conclusive(label, confidence)
    return Prediction(
        id=case.id,
        kind=case.kind,
        label=label,
        conclusive=conclusive,
        probabilities=verdict.probabilities,
        models={name: opinion.on(at) for name, opinion in opinions.items()},
        calibrated=record is not None,
        headline="; ".join([f"{'Likely' if conclusive else 'Leans'} {label}", *endings]),
        record=_record_words(record, label, confidence),
        warnings=notices,
        **details,
    )


def _record_words(record: TrackRecord | None, label: str, confidence: float) -> str:
    if record is None:
        return "How often this choice of models is right has not been measured."
    return record.words(label, confidence)
