"""Scores of predictions that have already been made, against their cases' labels."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from rumorcore.core import Case, Prediction
from rumorcore.core.prediction import ModelVerdict
from rumorcore.training import metrics
from rumorcore.training.corpora import Corpus
from rumorcore.training.examples import Examples


def score_predictions(pairs: Sequence[tuple[Case, Prediction]]) -> dict[str, Any] | None:
    """Scores and errors by event. A label that is none of the models' classes is only counted.

    `verdicts` is a confusion matrix whose last column counts "cannot tell".
    """
    labelled = [(case, found) for case, found in pairs if case.label]
    classes = list(labelled[0][1].probabilities) if labelled else []
    known = {label.casefold() for label in classes}
    usable = [(case, found) for case, found in labelled if str(case.label).casefold() in known]
    if not usable:
        return None
    examples = Examples([Corpus("cases", [case for case, _ in usable])], classes)
    probabilities = probability_table([found for _, found in usable], classes)
    verdicts = np.zeros((len(classes), len(classes) + 1), int)
    by_event: dict[str, Counter[str]] = defaultdict(Counter)
    for target, (case, found) in zip(examples.targets, usable, strict=True):
        verdict = len(classes) if found.abstains else classes.index(found.label)
        verdicts[target, verdict] += 1
        wrong = int(not found.abstains and verdict != target)
        counts = {"cases": 1, "wrong": wrong, "declined": int(found.abstains)}
        by_event[case.event or "(no event)"].update(counts)
    worst_first = sorted(by_event, key=lambda event: -by_event[event]["wrong"])
    return metrics.score(examples.targets, probabilities, classes, examples.events) | {
        "labels": classes,
        "other_labels": len(labelled) - len(usable),
        "verdicts": verdicts.tolist(),
        "by_event": [{"event": event, **by_event[event]} for event in worst_first],
    }


def probability_table(
    verdicts: Sequence[Prediction | ModelVerdict], classes: Sequence[str]
) -> np.ndarray:
    return np.array(
        [[verdict.probabilities.get(name, 0.0) for name in classes] for verdict in verdicts]
    )
