"""Warnings, and what they do to a verdict."""

from collections.abc import Collection, Iterator
from typing import Any

from rumorcore.checkpoints.record import TrackRecord
from rumorcore.features.language import other_language
from rumorcore.inference.panel import Opinion
from rumorcore.schema import Cascade, Case, Notice, Prediction

FEW_REPLIES = 5
_PLATFORM_SPELLINGS = {"x": "twitter", "x.com": "twitter", "twitter.com": "twitter"}

# With any of these a verdict is never conclusive, and its headline ends in these words.
_HEADLINE_ENDINGS = {
    "source-missing": "the source post is absent",
    "conflicting-evidence": "the evidence is conflicting",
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


def cascade_notices(cascade: Cascade, cut: int, platforms: Collection[str]) -> Iterator[Notice]:
    """`cut` is how many posts were longer than the encoder reads."""
    source = cascade.source
    replies = cascade.size - (not source.missing)
    absent = sum(post.missing for post in cascade.posts[1:])
    media = [a for a in source.attachments if a.kind == "media" and not a.text.strip()]
    messages = {
        "source-missing": source.missing
        and "The source post is absent, so the verdict rests on the replies alone.",
        "other-platform": cascade.platform
        and platforms
        and _platform(cascade.platform) not in map(_platform, platforms)
        and f"This thread is from {cascade.platform}, but the models were trained on "
        f"{' and '.join(platforms)}. Accuracy on this platform is unmeasured.",
        "few-replies": replies < FEW_REPLIES
        and f"The thread has {replies} repl{'y' if replies == 1 else 'ies'}, so the verdict rests "
        "mostly on the source post.",
        "truncated-thread": (cascade.unseen_replies or absent)
        and f"The thread is incomplete: at least {max(cascade.unseen_replies, absent):,} more "
        "post(s) belong to it than the file holds.",
        "text-cut": cut
        and f"{cut:,} post(s) are longer than the encoder reads, and were cut for it. They are "
        "kept whole everywhere else.",
        "unread-media": media
        and "The source post has an image or video with no description. No model has read it.",
    }
    for code, message in messages.items():
        if isinstance(message, str) and message:
            yield Notice(code=code, message=message)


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


def _platform(name: str) -> str:
    return _PLATFORM_SPELLINGS.get(name.casefold(), name.casefold())
