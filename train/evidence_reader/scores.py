"""The evidence reader's scores, set by set."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from rumorcore.core.fields import CLAIM_LABELS
from rumorcore.training import metrics
from train.evidence_reader import sets
from train.evidence_reader.outcomes import Outcome, probabilities_of, targets_of
from train.evidence_reader.records import when_sure

_TRUE, _FALSE, _UNVERIFIED = range(len(CLAIM_LABELS))


def scored_among(outcomes: Sequence[Outcome]) -> list[Outcome]:
    return [outcome for outcome in outcomes if outcome.example.source in sets.SCORED]


def measured(measure: str, truth: np.ndarray, guess: np.ndarray) -> float:
    """Balanced accuracy is over the true and the false claims, and "unverified" counts as wrong."""
    matrix = metrics.confusion(truth, guess, len(CLAIM_LABELS))
    if measure == "balanced_accuracy":
        value = (matrix.diagonal() / matrix.sum(1).clip(1))[:_UNVERIFIED].mean()
    else:
        value = metrics.macro_f1(matrix) if measure == "macro_f1" else metrics.accuracy(matrix)
    return round(float(value), 4)


def score_of(measure: str, outcomes: Sequence[Outcome]) -> float:
    return measured(measure, targets_of(outcomes), probabilities_of(outcomes).argmax(1))


def chance_of(measure: str, truth: np.ndarray) -> float:
    """The better of a label drawn by its share of the set, and always the commonest."""
    shares = np.bincount(truth) / len(truth)
    drawn = {"macro_f1": 1 / np.count_nonzero(shares), "balanced_accuracy": 0.5}
    return round(float(drawn.get(measure, shares.max())), 4)


def set_scores(name: str, left_out: Sequence[Outcome]) -> dict[str, Any]:
    truth, guess = targets_of(left_out), probabilities_of(left_out).argmax(1)
    title, measure = sets.SCORED[name]
    return {
        "title": title,
        "cases": len(left_out),
        "measure": measure,
        "chance": chance_of(measure, truth),
        "left_out": score_of(measure, left_out),
        "false_read_as_true": _share(guess[truth == _FALSE] == _TRUE),
        "when_sure": when_sure(left_out).model_dump(),
    }


def kept_out_scores(outcomes: Mapping[str, Sequence[Outcome]]) -> dict[str, Any]:
    """A pair is two passages that differ in one detail, and so in their bearing."""
    hard, twins = outcomes[sets.HARD], outcomes[sets.TWINS]
    pairs = {own.example.group for own in twins}
    missed = {own.example.group for own in twins if not own.is_right}
    return {
        "hard": {"cases": len(hard), "right": sum(own.is_right for own in hard)},
        "pairs": {"cases": len(pairs), "right": len(pairs - missed)},
        "when_sure": when_sure(hard).model_dump(),
    }


def deciding_sentences(outcomes: Sequence[Outcome]) -> dict[str, int]:
    """Of the right trues and falses whose deciding sentences are marked, how many quote one."""
    marked = [
        outcome
        for outcome in outcomes
        if outcome.example.deciding and outcome.is_right and outcome.verdict.deciding.takes_side
    ]
    right = sum(own.example.decides(own.verdict.deciding.sentence) for own in marked)
    return {"cases": len(marked), "right": right}


def _share(flags: np.ndarray) -> float | None:
    return round(float(flags.mean()), 4) if len(flags) else None
