"""Builds the default evidence reader, `nli`, and measures the verdict on claims."""

from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import Any

import numpy as np

from rumorcore.backends.bases import Bases
from rumorcore.backends.cache import DiskCache
from rumorcore.core.fields import CLAIM_LABELS
from rumorcore.models.checkpoints.locate import load_checkpoint
from rumorcore.models.evidence.reader import TrainedReader
from rumorcore.training import metrics
from train.common import fitter, provenance, write_result
from train.evidence_reader import scores, sets
from train.evidence_reader.checkpoint import as_checkpoint
from train.evidence_reader.examples import (
    Example,
    all_examples,
    kept_out_examples,
    search_results,
)
from train.evidence_reader.outcomes import (
    Outcome,
    by_source,
    outcomes_of,
    probabilities_of,
    targets_of,
)
from train.evidence_reader.readers import ReaderTrainer
from train.evidence_reader.records import when_sure
from train.shipping import ship

_UNDECIDABLE = (sets.UNDECISIVE_SEARCHES, sets.MISMATCHED)


def unseen_outcomes(
    examples: Sequence[Example], part: str, without: Callable[[Any], TrainedReader]
) -> list[Outcome]:
    """Each example as read by a reader that was trained without its `part`: its fold or family."""
    part_of = attrgetter(part)
    return [
        outcome
        for left_out in sorted(set(map(part_of, examples)))
        for outcome in outcomes_of(
            without(left_out), [e for e in examples if part_of(e) == left_out]
        )
    ]


def log_odds_of_get(outcomes: Sequence[Outcome]) -> np.ndarray:
    get = load_checkpoint("get")
    items = get.featurizer([outcome.example.case for outcome in outcomes], fitter().encoder)
    true, false = get.network.log_probabilities(get.featurizer.batches(items)).T
    return true - false


def results_of(
    held_out: Sequence[Outcome], left_out: Sequence[Outcome], kept_out: Sequence[Outcome]
) -> dict[str, Any]:
    real = scores.scored_among(left_out)
    held, left = by_source(held_out), by_source([*left_out, *kept_out])
    in_all = when_sure(real)
    bins = metrics.reliability(targets_of(real), probabilities_of(real), CLAIM_LABELS)
    return {
        "sets": {
            name: scores.set_scores(name, left[name])
            | {
                "held_out": scores.score_of(measure, held[name]),
                "get": scores.measured(
                    measure, targets_of(left[name]), (log_odds_of_get(left[name]) < 0).astype(int)
                ),
            }
            for name, (_, measure) in sets.SCORED.items()
        },
        "when_sure": in_all.model_dump() | {"words": in_all.words},
        "kept_out": scores.kept_out_scores(left),
        "undecidable": {
            name: {"cases": len(left[name]), "conclusive": when_sure(left[name]).cases}
            for name in _UNDECIDABLE
        },
        "deciding_sentence": {
            name: scores.deciding_sentences(left[name]) for name in ("politihop", sets.HARD)
        },
        "reliability": bins,
        "calibration_error": round(metrics.calibration_error(bins), 4),
    }


def main() -> None:
    examples = all_examples()
    trainer = ReaderTrainer(examples, Bases(fitter().hardware.device, DiskCache(), bfloat16=True))
    scored = [*examples, *search_results(examples)]
    scored = [own for own in scored if own.source in (*sets.SCORED, *_UNDECIDABLE)]
    left_out = unseen_outcomes(scored, "family", trainer.without_family)
    reader = trainer.on_everything()
    digest = ship(as_checkpoint(reader, examples, scores.scored_among(left_out)))
    scored = [own for own in scored if own.source in sets.SCORED]
    held_out = unseen_outcomes(scored, "fold", trainer.without_fold)
    results = results_of(held_out, left_out, outcomes_of(reader, kept_out_examples()))
    write_result("claims", results | {"digest": digest} | provenance())
