"""Scores the stance head on PHEME events that it was not trained on."""

from typing import Any

import numpy as np

from rumorcore.corpora.corpus import event_folds
from rumorcore.features.version_1.stance_head import STANCES, chosen_stances
from rumorcore.training import metrics
from rumorcore.training.provenance import versions
from rumorcore.training.stance_source import StanceHeads
from train.common import fitter, write_result


def measure() -> dict[str, Any]:
    heads = fitter().stance
    assert isinstance(heads, StanceHeads)
    replies = heads.examples
    fold = np.array([event_folds().get(event, -1) for event in replies.events.tolist()])
    probabilities = np.zeros((len(fold), len(STANCES)))
    for held in np.unique(fold[fold >= 0]):
        head = heads(set(replies.events[fold == held].tolist()))
        assert head is not None
        probabilities[fold == held] = head.probabilities(replies.posts)[fold == held]
    rows = fold >= 0
    guesses = np.eye(len(STANCES))[chosen_stances(probabilities, replies.posts.texts)]
    scores = metrics.score(replies.targets[rows], guesses[rows], STANCES, replies.events[rows])
    del scores["reliability"], scores["calibration_error"]
    matrix = np.array(scores["confusion"])
    precision = (matrix.diagonal() / matrix.sum(0)).round(3).tolist()
    return scores | {"precision": dict(zip(STANCES, precision, strict=True))}


def main() -> None:
    write_result("stance", {"scores": measure(), "versions": versions()})


if __name__ == "__main__":
    main()
