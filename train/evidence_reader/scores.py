"""The evidence reader's scores, set by set."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from rumorcore.core.fields import CLAIM_LABELS
from rumorcore.training import metrics
from train.evidence_reader import examples
from train.evidence_reader.outcomes import Outcome, probabilities_of, targets_of

_TRUE, _FALSE, _UNVERIFIED = range(len(CLAIM_LABELS))


class ScoredSet(NamedTuple):
    title: str
    measure: str


SETS = {
    "headlines": ScoredSet("Headlines", "macro_f1"),
    "news-articles": ScoredSet("News articles", "macro_f1"),
    "fact-checks": ScoredSet("Fact-check articles", "balanced_accuracy"),
    examples.BARE: ScoredSet("The same, without title or rating", "balanced_accuracy"),
    examples.WEB_PASSAGES: ScoredSet("Web passages", "macro_f1"),
    examples.SEARCHES: ScoredSet("The same, all of a claim's together", "macro_f1"),
    "cited-pages": ScoredSet("Cited web pages", "accuracy"),
    "health": ScoredSet("Sentences of medical papers", "macro_f1"),
    "fever-symmetric": ScoredSet("FEVER-Symmetric", "accuracy"),
    "fool-me-twice": ScoredSet("Fool Me Twice", "accuracy"),
    "climate-fever": ScoredSet("Climate-FEVER", "accuracy"),
    examples.WRITTEN_ENGLISH: ScoredSet("Model-written, English", "accuracy"),
    examples.WRITTEN_OTHER: ScoredSet("Model-written, other languages", "accuracy"),
}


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


def set_scores(
    name: str, held_out: Sequence[Outcome], conclusive: Sequence[Outcome]
) -> dict[str, Any]:
    truth, guess = targets_of(held_out), probabilities_of(held_out).argmax(1)
    title, measure = SETS[name]
    sided = sum(outcome.example.label != "unverified" for outcome in conclusive)
    return {
        "title": title,
        "written": held_out[0].example.is_written,
        "cases": len(held_out),
        "measure": measure,
        "chance": chance_of(measure, truth),
        "held_out": score_of(measure, held_out),
        "false_read_as_true": _share(guess[truth == _FALSE] == _TRUE),
        "conclusive": {
            "cases": len(conclusive),
            "right": sum(outcome.is_right for outcome in conclusive),
            "share_of_decidable": round(sided / int((truth != _UNVERIFIED).sum()), 4),
        },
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


def with_and_without(outcomes: Sequence[Outcome], other: np.ndarray) -> dict[str, float]:
    """True against false, on decidable claims, when another model's log-odds join the reader's.

    The weights for each family of sets are fitted on the others.
    """
    truth, probabilities = targets_of(outcomes), probabilities_of(outcomes).clip(1e-6)
    signals = np.column_stack([np.log(probabilities[:, _TRUE] / probabilities[:, _FALSE]), other])
    families = np.array([outcome.example.family for outcome in outcomes])
    decidable = truth != _UNVERIFIED
    accuracies = {}
    for name, columns in (("without", signals[:, :1]), ("with", signals)):
        right = []
        for family in np.unique(families):
            fitted, scored = decidable & (families != family), decidable & (families == family)
            blend = LogisticRegression().fit(columns[fitted], truth[fitted])
            right += list(blend.predict(columns[scored]) == truth[scored])
        accuracies[name] = round(float(np.mean(right)), 4)
    return accuracies


def _share(flags: np.ndarray) -> float | None:
    return round(float(flags.mean()), 4) if len(flags) else None
