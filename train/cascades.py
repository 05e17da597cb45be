"""Measures the cascade models on seen and unseen events, then builds the default ones."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from rumorcore.checkpoints.calibration import Blend
from rumorcore.checkpoints.config import ThreadEnsembleConfig
from rumorcore.checkpoints.record import TrackRecord
from rumorcore.training.calibrate import fit_blend, fit_record
from rumorcore.training.examples import Examples
from rumorcore.training.folds import FoldResult, run_folds
from rumorcore.training.provenance import Scores, as_checkpoint, scores_by_corpus
from rumorcore.training.recipe import Recipe, load_recipe
from rumorcore.training.splits import Split, cross_validation, fixed_folds
from train import stance
from train.common import RECIPES, examples_of, fitter, provenance, work, write_result
from train.shipping import ship, ship_ensemble

CORPORA = ("pheme", "twitter-threads")
MEMBERS = ("rvnn-bu", "rvnn-td", "ebgcn", "psin")
ENSEMBLE, BASELINE = "ensemble", "baseline"
VALIDATES_SHIPPED = 4
WHERE = "on new stories in English on Twitter"
METHOD = (
    "These are the scores of its recipe, pooled over five folds of held-out events: three folds "
    "train, one stops and calibrates, and one is scored. The recipe was chosen on these folds. "
    "The weights here were then trained on four folds and stopped on the fifth."
)
Results = Mapping[str, Sequence[FoldResult]]


def recipes() -> dict[str, Recipe]:
    chosen = {name: load_recipe(name, RECIPES / "cascades.toml") for name in MEMBERS}
    return chosen | {BASELINE: load_recipe(BASELINE)}


def blend_for(examples: Examples, rows: np.ndarray, members: Sequence[np.ndarray]) -> Blend:
    weights = examples.weights(rows, "events")
    return fit_blend(members, examples.targets[rows], weights, examples.labels)


def held_out(
    examples: Examples, splits: Sequence[Split], results: Results, names: Sequence[str]
) -> np.ndarray:
    """Each scored fold's probabilities, weighted and calibrated on its validation fold alone."""
    parts = []
    for at, split in enumerate(splits):
        blend = blend_for(
            examples, split.validation, [results[name][at].validation for name in names]
        )
        parts.append(blend([results[name][at].test for name in names], examples.labels))
    return np.concatenate(parts)


def scores_of(examples: Examples, splits: Sequence[Split], results: Results) -> dict[str, Scores]:
    rows = np.concatenate([split.test for split in splits])
    groups = {ENSEMBLE: MEMBERS, **{name: (name,) for name in results}}
    groups[f"{ENSEMBLE} with {BASELINE}"] = (*MEMBERS, BASELINE)
    return {
        title: scores_by_corpus(examples, rows, held_out(examples, splits, results, names))
        for title, names in groups.items()
    }


def shipped_calibration(
    examples: Examples, splits: Sequence[Split], results: Results, names: Sequence[str]
) -> tuple[Blend, TrackRecord]:
    """From the pooled held-out predictions. For the record, each fold's blend is the others'."""
    rows = np.concatenate([split.test for split in splits])
    members = np.stack([np.concatenate([fold.test for fold in results[name]]) for name in names])
    probabilities = np.zeros(members.shape[1:])
    for split in splits:
        own = np.isin(rows, split.test)
        blend = blend_for(examples, rows[~own], list(members[:, ~own]))
        probabilities[own] = blend(list(members[:, own]), examples.labels)
    targets, corpora = examples.targets[rows], examples.corpus[rows]
    record = fit_record(
        probabilities, targets, corpora, examples.labels, WHERE, examples.events[rows]
    )
    return blend_for(examples, rows, list(members)), record


def across_corpora(examples: Examples, trained: str) -> Split:
    own, stops = examples.corpus == trained, fixed_folds(examples) == VALIDATES_SHIPPED
    return Split(*map(np.flatnonzero, (own & ~stops, own & stops, ~own)))


def measure(examples: Examples, splits: Sequence[Split]) -> dict[str, Scores]:
    return scores_of(examples, splits, run_folds(recipes(), examples, splits, fitter(), work()))


def build(examples: Examples, splits: Sequence[Split], scores: dict[str, Scores]) -> None:
    results = run_folds(recipes(), examples, splits, fitter(), work())
    stops = fixed_folds(examples) == VALIDATES_SHIPPED
    split = Split(np.flatnonzero(~stops), np.flatnonzero(stops), np.arange(0))
    digests = {}
    for name in MEMBERS:
        recipe = recipes()[name]
        calibration, record = shipped_calibration(examples, splits, results, [name])
        checkpoint = as_checkpoint(
            fitter().fit(recipe, examples, split, work()),
            recipe,
            examples,
            fitter().encoder.source,
            calibration=calibration,
            record=record,
            method=METHOD,
            scores=scores[name],
            baseline_scores=scores[BASELINE],
        )
        digests[name] = ship(checkpoint)
    blend, record = shipped_calibration(examples, splits, results, MEMBERS)
    ensemble = ThreadEnsembleConfig(
        members=digests,
        blend=blend,
        record=record,
        stance_precision=stance.measure()["precision"],
    )
    ship_ensemble(cascade=ensemble)


def main() -> None:
    examples = examples_of(*CORPORA)
    splits = cross_validation(examples, "event")
    result: dict[str, Any] = {"unseen": measure(examples, splits)}
    build(examples, splits, result["unseen"])
    result["seen"] = measure(examples, cross_validation(examples, "random")[:1])
    for trained in CORPORA:
        other = measure(examples, [across_corpora(examples, trained)])
        for name, scores in other.items():
            result.setdefault("across", {}).setdefault(name, {}).update(scores)
    used = {name: recipe.model_dump() for name, recipe in recipes().items()}
    write_result("cascades", result | {"recipes": used} | provenance(examples))


if __name__ == "__main__":
    main()
