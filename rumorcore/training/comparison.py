"""Whether a model that was trained further is better than the one that it started from."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rumorcore.models.checkpoints.record import FEWEST_CASES
from rumorcore.training import metrics
from rumorcore.training.provenance import Scores

STARTING, NEW, BASELINE = "starting model", "new model", "baseline"
FEWEST_STORIES = 5


@dataclass(frozen=True)
class Comparison:
    """The starting model, the new one and the baseline, on the same held-out stories."""

    scores: Scores
    """Under "starting model", "new model" and "baseline". The first is absent if it does not know
    the data's classes."""
    stories: int
    """How many were held out. A case with no event is a story of its own."""
    enough: bool
    """Whether they are enough to tell the models apart."""
    recommended: bool
    """Whether the new model is better, by more than chance would explain."""
    advice: str
    """The conclusion in words."""


def compare(
    truth: np.ndarray,
    events: np.ndarray,
    labels: Sequence[str],
    probabilities: dict[str, np.ndarray],
    seen: bool,
) -> Comparison:
    """`seen` says that the starting model was trained on this very data."""
    scores = {
        name: metrics.score(truth, table, labels, events) for name, table in probabilities.items()
    }
    stories = len(set(events.tolist()))
    enough = stories >= FEWEST_STORIES and len(truth) >= FEWEST_CASES
    rival = STARTING if STARTING in probabilities else BASELINE
    gain = metrics.paired_difference(
        truth, probabilities[NEW], probabilities[rival], labels, events
    )
    low, high = gain["interval"]
    figures = f"macro-F1 {gain['difference']:+.3f}, 95% interval {low:+.3f} to {high:+.3f}"

    if not enough:
        advice = (
            f"Too few to tell which model is better: {len(truth):,} case(s) in {stories:,} "
            f"held-out story(ies), where {FEWEST_CASES} in {FEWEST_STORIES} are the least. Label "
            "more stories before you switch."
        )
    elif low > 0:
        advice = f"Use the new model: it is better than the {rival} ({figures})."
    elif high < 0:
        advice = f"Keep to the {rival}: the new model is worse ({figures})."
    else:
        advice = f"Keep to the {rival}: the new model is not clearly better ({figures})."
    if rival == BASELINE:
        advice = f"The starting model does not know these classes, so it has no score. {advice}"
    elif enough and max(scores, key=lambda name: scores[name]["macro_f1"]) == BASELINE:
        advice += " The baseline scores above both."
    if seen and rival == STARTING:
        advice += " The starting model was trained on this data, which flatters it and the new one."
    return Comparison(scores, stories, enough, enough and low > 0, advice)
