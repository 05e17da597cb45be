"""Calibrates the thread models, and chooses the confidence from which each label is named."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from rumorcore.core.fields import NON_RUMOR
from rumorcore.models.checkpoints.calibration import Blend, choose_labels
from rumorcore.models.checkpoints.record import FEWEST_CASES, TrackRecord
from rumorcore.training.calibrate import choose_thresholds, fit_blend, measure_record
from train.corpora import ENGLISH, NAMES, WEIBO, scored_examples

NAMED_RIGHT = 0.7
_BIAS_PRIOR = 0.05
WHERE = "on English tweets about events that the models had never seen"
WHERE_IN_CHINESE = "on Weibo posts about events that the models had never seen"


class HeldOut(NamedTuple):
    parts: list[np.ndarray]
    """Masks over the threads. Each part was scored by models that did not train on it."""
    outputs: dict[str, np.ndarray]
    """By model: log-probabilities [threads, classes]."""


@cache
def weights() -> np.ndarray:
    """Each corpus weighs the same, and a large event's threads weigh less."""
    examples = scored_examples()
    _, event, sizes = np.unique(examples.events, return_inverse=True, return_counts=True)
    damped = sizes[event] ** -0.5
    return damped / sum((own := examples.corpus == name) * (damped @ own) for name in NAMES)


@dataclass(frozen=True)
class Verdicts:
    """Some models as one. No thread that is scored takes part in the fitting that scores it."""

    names: Sequence[str]
    unseen: HeldOut
    left_out: HeldOut

    def blend(self, without: np.ndarray | None = None) -> Blend:
        """Fitted on unseen events."""
        examples = scored_examples()
        rows = slice(None) if without is None else ~without
        return fit_blend(
            [self.unseen.outputs[name][rows] for name in self.names],
            examples.targets[rows],
            weights()[rows],
            examples.labels,
            bias_prior=_BIAS_PRIOR,
            known=examples.known[rows],
        )

    def probabilities(self, experiment: HeldOut) -> np.ndarray:
        labels = scored_examples().labels
        found = np.full(experiment.outputs[self.names[0]].shape, np.nan)
        for part in experiment.parts:
            outputs = [experiment.outputs[name][part] for name in self.names]
            found[part] = self.blend(without=part)(outputs, labels)
        return found

    def record(self) -> TrackRecord:
        """A label is conclusive only where it was also reliable on every corpus left out."""
        examples, rows = scored_examples(), _in_english()
        conclusive = choose_thresholds(
            self.probabilities(self.left_out)[rows],
            examples.targets[rows],
            examples.corpus[rows],
            examples.labels,
        )
        return self._record(rows, WHERE, conclusive)

    def other_records(self) -> dict[str, TrackRecord]:
        return {"zh": self._record(~_in_english(), WHERE_IN_CHINESE, {})}

    def naming(self, experiment: HeldOut) -> dict[str, dict[str, float]]:
        """By corpus: the share of threads whose headline names a label, and the share right."""
        examples, probabilities = scored_examples(), self.probabilities(experiment)
        guess, confidence = _leads(probabilities)
        is_named = np.zeros(len(examples), dtype=bool)
        for part in experiment.parts:
            for language in (_in_english(), ~_in_english()):
                floors = self._named_from(language & ~part)
                floor = np.array([floors.get(label, np.inf) for label in examples.labels])
                is_named |= part & language & (confidence >= floor[guess])
        groups = {name: examples.corpus == name for name in NAMES} | {"English": _in_english()}
        return {
            name: {
                "threads": int(rows.sum()),
                "named": int((rows & is_named).sum()),
                "right": int((rows & is_named & (guess == examples.targets)).sum()),
            }
            for name, rows in groups.items()
            if not np.isnan(probabilities[rows]).any()
        }

    @cached_property
    def _unseen(self) -> np.ndarray:
        return self.probabilities(self.unseen)

    def _record(self, rows: np.ndarray, where: str, conclusive: dict[str, float]) -> TrackRecord:
        targets, labels = scored_examples().targets, scored_examples().labels
        record = measure_record(self._unseen[rows], targets[rows], labels, where, conclusive)
        return record.model_copy(update={"named_from": self._named_from(rows)})

    def _named_from(self, rows: np.ndarray) -> dict[str, float]:
        """For each label, the lowest confidence above which it was right often enough.

        Weibo's rumors are all false, so it cannot show that a rumor's class is ever told right.
        """
        examples, (guess, confidence) = scored_examples(), _leads(self._unseen)
        floors = {}
        for at, label in enumerate(examples.labels):
            own = np.flatnonzero(rows & (guess == at) & (confidence > 0))
            own = own[np.argsort(-confidence[own])]
            holds = holds_so_far(examples.targets[own] == at, examples.corpus[own])[FEWEST_CASES:]
            if holds.any() and (label == NON_RUMOR or examples.corpus[own[0]] != WEIBO):
                floors[label] = round(float(confidence[own[FEWEST_CASES:][holds][-1]]), 4)
        return floors


def holds_so_far(is_right: np.ndarray, corpora: np.ndarray) -> np.ndarray:
    """Whether the verdicts up to each are right often enough, in all and in each corpus with many.

    Pooled alone, PHEME's many non-rumors would make that label look safe everywhere.
    """
    holds = np.cumsum(is_right) >= NAMED_RIGHT * np.arange(1, len(is_right) + 1)
    for name in np.unique(corpora):
        cases, right = np.cumsum(corpora == name), np.cumsum(is_right & (corpora == name))
        holds &= (cases < FEWEST_CASES) | (right >= NAMED_RIGHT * cases)
    return holds


def _in_english() -> np.ndarray:
    return np.isin(scored_examples().corpus, ENGLISH)


def _leads(probabilities: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each verdict's label, and its confidence, which is 0 where another label's bar is longer."""
    guess = choose_labels(probabilities, scored_examples().labels)
    return guess, probabilities.max(1) * (guess == probabilities.argmax(1))
