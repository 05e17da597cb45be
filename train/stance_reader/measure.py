"""Scores the stance reader on stories that it was not trained on."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any, NamedTuple

import numpy as np

from rumorcore.core import Cascade
from rumorcore.models.stance.linear_head import STANCES
from rumorcore.models.stance.reply_batch import QuickReading
from rumorcore.training import metrics
from rumorcore.training.labelled_replies import LabelledThread, story_of
from rumorcore.training.provenance import Scores
from rumorcore.training.splits import FOLDS
from rumorcore.verify.threads.stance_reading import StanceReading
from train.stance_reader.data import SETS, fold_of, german_threads, training_threads
from train.stance_reader.fit import fit


class HeldOut(NamedTuple):
    """One row a labelled reply."""

    probabilities: np.ndarray
    quick: np.ndarray
    targets: np.ndarray
    sources: np.ndarray
    stories: np.ndarray


@dataclass(frozen=True)
class _LabelledOnly(StanceReading):
    """Chooses as the product does, and then saves the time of reading what is not scored."""

    labelled: frozenset[tuple[str | None, str]]

    def chosen(self, cascade: Cascade, quick: QuickReading, in_english: bool) -> list[int]:
        chosen = super().chosen(cascade, quick, in_english)
        return [at for at in chosen if (cascade.id, cascade.posts[at].id) in self.labelled]


def held_out(whole: StanceReading) -> HeldOut:
    """Five folds of stories, and the German replies, which `whole` never trained on."""
    parts = [_read(whole, german_threads())]
    for fold in range(FOLDS):
        threads = [t for t in training_threads() if fold_of(story_of(t.cascade)) == fold]
        parts.append(_read(fit({story_of(thread.cascade) for thread in threads}), threads))
    return HeldOut(*map(np.concatenate, zip(*parts, strict=True)))


def _read(reader: StanceReading, threads: Sequence[LabelledThread]) -> HeldOut:
    cascades = [thread.cascade for thread in threads]
    labelled = frozenset((t.cascade.id, post) for t in threads for post in t.stances)
    copied = {field.name: getattr(reader, field.name) for field in fields(reader)}
    sparing = _LabelledOnly(**copied, labelled=labelled)
    quick_readings = reader.quick_pass(cascades, reader.encoder)
    rows = [
        (
            probabilities[at],
            quick.probabilities[at],
            STANCES.index(thread.stances[post.id]),
            thread.source,
            story_of(thread.cascade),
        )
        for thread, probabilities, quick in zip(
            threads,
            sparing.read(cascades),
            reader.quick_pass(cascades, reader.encoder),
            strict=True,
        )
        for at, post in enumerate(thread.cascade.posts)
        if post.id in thread.stances
    ]
    return HeldOut(*map(np.array, zip(*rows, strict=True)))


def scores_by_set(found: HeldOut, probabilities: np.ndarray) -> Scores:
    def scores_of(rows: np.ndarray) -> dict[str, Any]:
        targets, stories = found.targets[rows], found.stories[rows]
        scores = metrics.score(targets, probabilities[rows], STANCES, stories)
        del scores["reliability"]
        matrix = np.array(scores["confusion"])
        precision = (matrix.diagonal() / matrix.sum(0).clip(1)).round(3).tolist()
        return scores | {"precision": dict(zip(STANCES, precision, strict=True))}

    return {name: scores_of(found.sources == name) for name in SETS}
