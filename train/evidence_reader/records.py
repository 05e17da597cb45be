"""From which confidence a verdict is conclusive, and how often verdicts were right.

All of it comes from real sets, as readers that never trained on their family read them.
"""

from collections.abc import Sequence

from rumorcore.core.fields import CLAIM_LABELS
from rumorcore.models.checkpoints.record import TrackRecord, WhenSure
from rumorcore.training.calibrate import measure_record
from rumorcore.verify.claims.verdict import MATERIALS
from train.evidence_reader.outcomes import Outcome, probabilities_of, targets_of

CONCLUSIVE_FROM = 0.85
"""A calibrated probability. Thresholds that were fitted to some sets did not hold on the next."""
_SIDES = CLAIM_LABELS[:2]
_WHERE = "on real claims from sources that it never trained on"


def when_sure(outcomes: Sequence[Outcome]) -> WhenSure:
    conclusive = [
        own
        for own in outcomes
        if own.verdict.label in _SIDES and not own.is_doubted
        if own.verdict.confidence >= CONCLUSIVE_FROM
    ]
    return WhenSure(
        cases=len(conclusive),
        right=sum(own.is_right for own in conclusive),
        decidable=sum(own.example.label in _SIDES for own in outcomes),
        decided=sum(own.example.label in _SIDES for own in conclusive),
    )


def records_of(left_out: Sequence[Outcome]) -> dict[str, TrackRecord]:
    """By the kind of evidence."""
    return {
        material: _record([own for own in left_out if own.material == material], f", with {words}")
        for material, words in MATERIALS.items()
    }


def overall_record(left_out: Sequence[Outcome]) -> TrackRecord:
    return _record(left_out).model_copy(update={"when_sure": when_sure(left_out)})


def _record(outcomes: Sequence[Outcome], kind: str = "") -> TrackRecord:
    thresholds = dict.fromkeys(CLAIM_LABELS, CONCLUSIVE_FROM)
    return measure_record(
        probabilities_of(outcomes), targets_of(outcomes), CLAIM_LABELS, _WHERE + kind, thresholds
    )
