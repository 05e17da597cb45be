"""Scores of predictions that have already been made, against their cases' labels."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from rumorcore.core import Case, Prediction
from rumorcore.core.prediction import ModelVerdict
from rumorcore.models.checkpoints.calibration import choose_labels
from rumorcore.training import metrics
from rumorcore.training.corpora import Corpus
from rumorcore.training.examples import Examples


def score_predictions(pairs: Sequence[tuple[Case, Prediction]]) -> dict[str, Any] | None:
    """Scores and errors by event. A label that is none of the models' classes is only counted."""
    labelled = [(case, found) for case, found in pairs if case.label]
    classes = list(labelled[0][1].probabilities) if labelled else []
    known = {label.casefold() for label in classes}
    usable = [(case, found) for case, found in labelled if str(case.label).casefold() in known]
    if not usable:
        return None
    examples = Examples([Corpus("cases", [case for case, _ in usable])], classes)
    probabilities = probability_table([found for _, found in usable], classes)
    wrong = choose_labels(probabilities, classes) != examples.targets
    events = np.array([case.event or "(no event)" for case in examples.cases])
    by_event = [
        {"event": name, "cases": int((events == name).sum()), "errors": int(errors)}
        for name in np.unique(events).tolist()
        for errors in [wrong[events == name].sum()]
    ]
    return metrics.score(examples.targets, probabilities, classes, examples.events) | {
        "labels": classes,
        "other_labels": len(labelled) - len(usable),
        "by_event": by_event,
    }


def probability_table(
    verdicts: Sequence[Prediction | ModelVerdict], classes: Sequence[str]
) -> np.ndarray:
    return np.array(
        [[verdict.probabilities.get(name, 0.0) for name in classes] for verdict in verdicts]
    )
