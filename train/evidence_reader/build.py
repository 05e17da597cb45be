"""Builds the default evidence reader, `nli`, and measures the verdict on claims."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from rumorcore.backends.bases import Bases
from rumorcore.backends.cache import DiskCache
from rumorcore.core.fields import CLAIM_LABELS
from rumorcore.models.checkpoints.locate import load_checkpoint
from rumorcore.training import metrics
from train.common import fitter, provenance, write_result
from train.evidence_reader import scores
from train.evidence_reader.checkpoint import as_checkpoint
from train.evidence_reader.examples import (
    FOLDS,
    MISMATCHED,
    ONE_BY_ONE,
    SHARES,
    UNDECISIVE_SEARCHES,
    WRITTEN_ENGLISH,
    Example,
    all_examples,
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
from train.evidence_reader.records import conclusive_sides
from train.shipping import ship


def held_out_by_claim(
    trainer: ReaderTrainer, examples: Sequence[Example], bases: Bases
) -> list[Outcome]:
    outcomes = []
    for fold in range(FOLDS):
        unseen = [example for example in examples if example.fold == fold]
        outcomes += outcomes_of(trainer.without_fold(fold), unseen, bases)
    return outcomes


def left_out_by_family(
    trainer: ReaderTrainer, examples: Sequence[Example], bases: Bases
) -> list[Outcome]:
    outcomes = []
    for family in sorted({example.family for example in examples}):
        unseen = [example for example in examples if example.family == family]
        outcomes += outcomes_of(trainer.without_family(family), unseen, bases)
    return outcomes


def log_odds_of_get(outcomes: Sequence[Outcome]) -> np.ndarray:
    get = load_checkpoint("get")
    items = get.featurizer([outcome.example.case for outcome in outcomes], fitter().encoder)
    true, false = get.network.log_probabilities(get.featurizer.batches(items)).T
    return true - false


def results_of(held_out: Sequence[Outcome], left_out: Sequence[Outcome]) -> dict[str, Any]:
    sets, left_out_sets = by_source(held_out), by_source(left_out)
    conclusive = by_source(conclusive_sides(held_out))
    get = {name: log_odds_of_get(sets[name]) for name in scores.SETS}
    real = [outcome for name in SHARES for outcome in sets[name]]
    bins = metrics.reliability(targets_of(real), probabilities_of(real), CLAIM_LABELS)
    return {
        "sets": {
            name: scores.set_scores(name, sets[name], conclusive.get(name, []))
            | {
                "left_out": scores.score_of(measure, left_out_sets[name]),
                "get": scores.measured(
                    measure, targets_of(sets[name]), (get[name] < 0).astype(int)
                ),
            }
            for name, (_, measure) in scores.SETS.items()
        },
        "undecidable": {
            name: {"cases": len(sets[name]), "conclusive": len(conclusive.get(name, []))}
            for name in (UNDECISIVE_SEARCHES, MISMATCHED)
        },
        "deciding_sentence": {
            name: scores.deciding_sentences(sets[name]) for name in ("cited-pages", WRITTEN_ENGLISH)
        },
        "get_in_the_verdict": scores.with_and_without(
            real, np.concatenate([get[name] for name in SHARES])
        ),
        "reliability": bins,
        "calibration_error": round(metrics.calibration_error(bins), 4),
    }


def main() -> None:
    bases = Bases(fitter().hardware.device, DiskCache(), bfloat16=True)
    examples = all_examples()
    trainer = ReaderTrainer(examples, bases)
    scored = [example for example in examples if example.source != ONE_BY_ONE]
    scored += search_results(examples)
    held_out = held_out_by_claim(trainer, scored, bases)
    digest = ship(as_checkpoint(trainer.on_everything(), held_out))
    left_out = left_out_by_family(trainer, scored, bases)
    write_result("claims", results_of(held_out, left_out) | {"digest": digest} | provenance())
