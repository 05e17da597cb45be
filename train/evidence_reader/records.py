"""From which confidence a verdict is conclusive, and how often verdicts were right."""

from collections.abc import Sequence

import numpy as np

from rumorcore.core.fields import CLAIM_LABELS
from rumorcore.models.checkpoints.record import TrackRecord
from rumorcore.training.calibrate import measure_record
from rumorcore.verify.claims.verdict import MATERIALS
from train.evidence_reader.examples import FOLDS, SEARCHES, SHARES, WRITTEN_OTHER
from train.evidence_reader.outcomes import Outcome, by_source, probabilities_of, targets_of

Thresholds = dict[str, dict[str, float]]
"""By material, then by label."""

RIGHT_SHARE = 0.92
"""Above 9 in 10, since a threshold does worse on other cases than on those that chose it."""
_FEWEST_VERDICTS = 20
_CONFIDENCES = (1 - np.geomspace(0.4, 0.002, 40)).round(4)
_OTHER = "other-language"
_SIDES = CLAIM_LABELS[:2]


def choose_thresholds(outcomes: Sequence[Outcome]) -> Thresholds:
    chosen: Thresholds = {}
    for material in MATERIALS:
        alike = [own for own in outcomes if own.material == material and not own.verdict.opposing]
        chosen[material] = {}
        for labels in (_SIDES, CLAIM_LABELS[2:]):
            if floor := _lowest_floor([own for own in alike if own.verdict.label in labels]):
                chosen[material] |= dict.fromkeys(labels, floor)
    # Other languages have model-written cases only, which flatter, so they get no lower bar.
    other = chosen[_OTHER]
    for label in other:
        english = [
            floors[label] for name, floors in chosen.items() if name != _OTHER and label in floors
        ]
        other[label] = max(other[label], min(english, default=1))
    return chosen


def _lowest_floor(outcomes: Sequence[Outcome]) -> float | None:
    """Above it, the verdicts are right often enough, and so are those of each set with enough."""
    for floor in _CONFIDENCES:
        above = [outcome for outcome in outcomes if outcome.verdict.confidence >= floor]
        shares = [
            np.mean([outcome.is_right for outcome in part])
            for part in (above, *by_source(above).values())
            if len(part) >= _FEWEST_VERDICTS
        ]
        if shares and min(shares) >= RIGHT_SHARE:
            return float(floor)
    return None


def conclusive_sides(outcomes: Sequence[Outcome]) -> list[Outcome]:
    """The conclusive trues and falses, each by thresholds that the other folds chose."""
    thresholds = [
        choose_thresholds([outcome for outcome in outcomes if outcome.example.fold != fold])
        for fold in range(FOLDS)
    ]
    return [
        outcome
        for outcome in outcomes
        if outcome.verdict.label in _SIDES and not outcome.verdict.opposing
        if outcome.verdict.confidence
        >= thresholds[outcome.example.fold][outcome.material].get(outcome.verdict.label, np.inf)
    ]


def records_of(outcomes: Sequence[Outcome]) -> dict[str, TrackRecord]:
    """By material. They count real cases, but for other languages, which have none."""
    thresholds = choose_thresholds(outcomes)
    records = {}
    for material, words in MATERIALS.items():
        is_real = material != _OTHER
        sources = {*SHARES, SEARCHES} if is_real else {WRITTEN_OTHER}
        alike = [o for o in outcomes if o.material == material and o.example.source in sources]
        where = f"on held-out {'real' if is_real else 'model-written'} claims with {words}"
        records[material] = _record(alike, where, thresholds[material])
    return records


def overall_record(outcomes: Sequence[Outcome]) -> TrackRecord:
    real = [outcome for outcome in outcomes if outcome.example.source in SHARES]
    return _record(real, "on held-out real claims", {})


def _record(outcomes: Sequence[Outcome], where: str, thresholds: dict[str, float]) -> TrackRecord:
    return measure_record(
        probabilities_of(outcomes), targets_of(outcomes), CLAIM_LABELS, where, thresholds
    )
