"""Scores of class probabilities, with intervals from resampling whole events."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from sklearn.metrics import roc_auc_score

from rumorcore.core.fields import NON_RUMOR
from rumorcore.models.checkpoints.calibration import choose_labels

_RESAMPLES = 1_000
_BINS = 10


def confusion(truth: np.ndarray, guess: np.ndarray, classes: int) -> np.ndarray:
    """Rows are the true classes."""
    return np.bincount(truth * classes + guess, minlength=classes**2).reshape(classes, classes)


def f1_scores(matrix: np.ndarray) -> np.ndarray:
    """NaN for a class that is neither present nor predicted. Works on stacks of matrices."""
    with np.errstate(invalid="ignore"):
        return 2 * matrix.diagonal(0, -2, -1) / (matrix.sum(-1) + matrix.sum(-2))


def macro_f1(matrix: np.ndarray) -> np.ndarray:
    return np.nanmean(f1_scores(matrix), axis=-1)


def accuracy(matrix: np.ndarray) -> np.ndarray:
    return matrix.diagonal(0, -2, -1).sum(-1) / matrix.sum((-2, -1))


def questions(
    truth: np.ndarray, probabilities: np.ndarray, labels: Sequence[str]
) -> dict[str, tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """For each question: which cases it is asked of, their true answers, and the model's."""
    everyone = np.ones(len(truth), dtype=bool)
    asked = {"all": (everyone, truth, choose_labels(probabilities, labels))}
    if NON_RUMOR in labels and len(labels) > 2:
        at = list(labels).index(NON_RUMOR)
        is_rumor = truth != at
        asked["rumor"] = (everyone, is_rumor.astype(int), (probabilities[:, at] <= 0.5).astype(int))
        if is_rumor.any():
            rumors = np.where(np.arange(len(labels)) == at, -1, probabilities[is_rumor])
            asked["veracity"] = (is_rumor, truth[is_rumor], rumors.argmax(1))
    return asked


def reliability(
    truth: np.ndarray, probabilities: np.ndarray, labels: Sequence[str]
) -> list[dict[str, float]]:
    """For each tenth of confidence that has cases: their mean confidence, and the share right."""
    guess = choose_labels(probabilities, labels)
    confidence = probabilities[np.arange(len(guess)), guess]
    bins = np.minimum((confidence * _BINS).astype(int), _BINS - 1)
    return [
        {
            "confidence": round(float(confidence[bins == at].mean()), 4),
            "right": round(float((guess == truth)[bins == at].mean()), 4),
            "cases": int((bins == at).sum()),
        }
        for at in np.unique(bins)
    ]


def calibration_error(bins: list[dict[str, float]]) -> float:
    gaps = [abs(row["confidence"] - row["right"]) for row in bins]
    return float(np.average(gaps, weights=[row["cases"] for row in bins]))


def resampled(
    truth: np.ndarray,
    guess: np.ndarray,
    events: np.ndarray,
    classes: int,
    measure: Callable[[np.ndarray], np.ndarray] = macro_f1,
) -> np.ndarray:
    """The measure over draws of events. The draws are fixed, so two models' values pair up."""
    names, event = np.unique(events, return_inverse=True)
    cells = event * classes**2 + truth * classes + guess
    by_event = np.bincount(cells, minlength=len(names) * classes**2).reshape(len(names), -1)
    chance = np.random.default_rng(0)
    draws = (chance.integers(len(names), size=len(names)) for _ in range(_RESAMPLES))
    totals = np.stack([by_event[drawn].sum(0) for drawn in draws])
    return measure(totals.reshape(-1, classes, classes))


def interval(values: np.ndarray) -> list[float]:
    """95%."""
    return np.percentile(values, [2.5, 97.5]).round(4).tolist()


def score(
    truth: np.ndarray, probabilities: np.ndarray, labels: Sequence[str], events: np.ndarray
) -> dict[str, Any]:
    classes = len(labels)
    asked = questions(truth, probabilities, labels)
    matrix = confusion(truth, asked["all"][2], classes)
    bins = reliability(truth, probabilities, labels)
    f1 = dict(zip(labels, f1_scores(matrix).tolist(), strict=True))
    scores = {
        "cases": len(truth),
        "accuracy": round(float(accuracy(matrix)), 4),
        "f1": {label: round(value, 4) for label, value in f1.items() if not np.isnan(value)},
        "confusion": matrix.tolist(),
        "calibration_error": round(calibration_error(bins), 4),
        "reliability": bins,
    }
    for question, (rows, answers, guess) in asked.items():
        name = "macro_f1" if question == "all" else f"{question}_f1"
        scores[name] = round(float(macro_f1(confusion(answers, guess, classes))), 4)
        scores[f"{name}_interval"] = interval(resampled(answers, guess, events[rows], classes))
    if "rumor" in asked and 0 < asked["rumor"][1].sum() < len(truth):
        non_rumor = probabilities[:, list(labels).index(NON_RUMOR)]
        scores["rumor_auc"] = round(float(roc_auc_score(asked["rumor"][1], -non_rumor)), 4)
    return scores


def by_fold(
    truth: np.ndarray, probabilities: np.ndarray, labels: Sequence[str], fold: np.ndarray
) -> dict[str, list[float]]:
    guess = choose_labels(probabilities, labels)
    matrices = np.stack(
        [confusion(truth[fold == k], guess[fold == k], len(labels)) for k in np.unique(fold)]
    )
    return {
        "accuracy": accuracy(matrices).round(4).tolist(),
        "macro_f1": macro_f1(matrices).round(4).tolist(),
    }


def paired_difference(
    truth: np.ndarray,
    first: np.ndarray,
    second: np.ndarray,
    labels: Sequence[str],
    events: np.ndarray,
) -> dict[str, Any]:
    """The first model's macro-F1 less the second's, over the same draws of events."""
    guesses = [choose_labels(probabilities, labels) for probabilities in (first, second)]
    whole = [macro_f1(confusion(truth, guess, len(labels))) for guess in guesses]
    drawn = [resampled(truth, guess, events, len(labels)) for guess in guesses]
    return {
        "difference": round(float(whole[0] - whole[1]), 4),
        "interval": interval(drawn[0] - drawn[1]),
    }
