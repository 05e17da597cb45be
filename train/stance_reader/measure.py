"""Scores the stance reader on stories that it was not trained on."""

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from rumorcore.models.stance import STANCES
from rumorcore.models.stance.reading import StanceReading
from rumorcore.training import metrics
from rumorcore.training.labelled_replies import LabelledThread, story_of
from rumorcore.training.provenance import Scores
from rumorcore.training.splits import FOLDS
from train.stance_reader import data
from train.stance_reader.fit import fit


class Read(NamedTuple):
    """One thread, by a reader that never saw its story. The arrays are [posts, stances]."""

    thread: LabelledThread
    probabilities: np.ndarray
    quick: np.ndarray


class Replies(NamedTuple):
    """One row a labelled reply."""

    probabilities: np.ndarray
    quick: np.ndarray
    targets: np.ndarray
    sources: np.ndarray
    stories: np.ndarray


@cache
def whole_reader() -> StanceReading:
    return fit()


@cache
def held_out() -> list[Read]:
    """Five folds of stories, and the sets that train nothing."""
    found = read(whole_reader(), data.test_threads())
    for fold in range(FOLDS):
        threads = [t for t in data.training_threads() if data.fold_of(story_of(t.cascade)) == fold]
        found += read(fit({story_of(thread.cascade) for thread in threads}), threads)
    return found


def read(reader: StanceReading, threads: Sequence[LabelledThread]) -> list[Read]:
    cascades = [thread.cascade for thread in threads]
    return [*map(Read, threads, reader.read(cascades), reader.quick_pass(cascades, reader.encoder))]


def labelled_replies(found: Sequence[Read]) -> Replies:
    rows = [
        (probabilities[at], quick[at], STANCES.index(thread.stances[post.id]), thread.source, story)
        for thread, probabilities, quick in found
        for story in [story_of(thread.cascade)]
        for at, post in enumerate(thread.cascade.posts)
        if post.id in thread.stances
    ]
    return Replies(*map(np.array, zip(*rows, strict=True)))


def scores_by_set(found: Replies, probabilities: np.ndarray) -> Scores:
    def scores_of(rows: np.ndarray) -> dict[str, Any]:
        targets, stories = found.targets[rows], found.stories[rows]
        scores = metrics.score(targets, probabilities[rows], STANCES, stories)
        del scores["reliability"]
        matrix = np.array(scores["confusion"])
        precision = (matrix.diagonal() / matrix.sum(0).clip(1)).round(3).tolist()
        return scores | {"precision": dict(zip(STANCES, precision, strict=True))}

    return {name: scores_of(found.sources == name) for name in data.TITLES}
