"""Predictions for a stream of cases, in order and in constant memory."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from rumorcore.backends.transformer import Progress
from rumorcore.core import Cascade, Case, Claim, Prediction
from rumorcore.core.errors import InputError
from rumorcore.ingest import Failure
from rumorcore.models.shared.featurizer import chunks_of
from rumorcore.verify.predictor import Predictor

Item = Case | Failure
_POSTS_A_PASSAGE = 25


class Outcome(NamedTuple):
    """One item's row: a case with its prediction, or a failure."""

    case: Case | None
    result: Prediction | Failure


def cost_of(item: Item) -> int:
    """In units of about one post."""
    if isinstance(item, Failure):
        return 1
    posts = len(item.posts) if isinstance(item, Cascade) else 0
    return posts + _POSTS_A_PASSAGE * len(item.evidence)


def predict_chunk(
    predictor: Predictor, chunk: list[Item], progress: Progress | None = None
) -> list[Prediction | Failure]:
    """A case that no chosen model reads fails alone."""
    checked = [item if isinstance(item, Failure) else readable(predictor, item) for item in chunk]
    predictions = iter(
        predictor.predict([i for i in checked if not isinstance(i, Failure)], progress)
    )
    return [item if isinstance(item, Failure) else next(predictions) for item in checked]


def outcomes_of(chunk: list[Item], results: list[Prediction | Failure]) -> Iterator[Outcome]:
    for item, result in zip(chunk, results, strict=True):
        yield Outcome(None if isinstance(item, Failure) else item, result)


def predict_stream(
    predictor: Predictor, items: Iterable[Item], progress: Progress | None = None
) -> Iterator[Outcome]:
    for chunk in chunks_of(items, cost_of):
        yield from outcomes_of(chunk, predict_chunk(predictor, chunk, progress))


def readable(predictor: Predictor, case: Case) -> Item:
    """The case, or a failure if it is unfinished or no chosen model reads its kind."""
    try:
        predictor.check_reads(case.kind)
        if isinstance(case, Claim):
            case.check_complete()
    except InputError as error:
        return Failure(case.id or case.text[:40], error)
    return case
