"""Reproduces the papers, with their early-detection curves and ablations.

Name some of the studies to run only those, and keep the others' results.
STUDY:MODEL runs one model of a study.
"""

import sys
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from rumorcore.training import metrics
from rumorcore.training.baselines import baseline_outputs, baseline_recipe
from rumorcore.training.examples import Examples
from rumorcore.training.folds import FoldResult, run_folds
from rumorcore.training.recipe import Recipe, load_recipe
from rumorcore.training.splits import Folds, Split, cross_validation
from train.common import RECIPES, examples_of, fitter, provenance, read_result, work, write_result


class Study(NamedTuple):
    corpus: str
    folds: Folds
    recipe: str
    models: tuple[str, ...]


_TREES = ("rvnn-bu", "rvnn-td", "ebgcn")
STUDIES = {
    "twitter15": Study("twitter15", "official", "twitter-counts", _TREES),
    "twitter16": Study("twitter16", "official", "twitter-counts", _TREES),
    "twitter15-tfidf": Study("twitter15", "official", "twitter-tfidf", ("ebgcn",)),
    "twitter16-tfidf": Study("twitter16", "official", "twitter-tfidf", ("ebgcn",)),
    "twitter15-event": Study("twitter15", "event", "twitter-counts", _TREES),
    "twitter16-event": Study("twitter16", "event", "twitter-counts", _TREES),
    "pheme-tfidf": Study("pheme", "random", "pheme-tfidf", ("ebgcn",)),
    "pheme": Study("pheme", "random", "pheme-psin", ("psin",)),
    "pheme-event": Study("pheme", "event", "pheme-psin", ("psin",)),
    "snopes": Study("snopes", "official", "snopes", ("get",)),
    "politifact": Study("politifact", "official", "politifact", ("get",)),
}
ABLATIONS: dict[str, tuple[str, str, dict[str, Any]]] = {
    "GET without refinement": ("politifact", "get", {"discard": 0}),
    "EBGCN without edge inference": ("twitter16", "ebgcn", {"edge_inference": False}),
    "EBGCN without the consistency loss": ("twitter16", "ebgcn", {"edge_loss": 0}),
    "PSIN without the user graph": ("pheme-event", "psin", {"user_graph": False}),
    "PSIN without the adversary": ("pheme-event", "psin", {"adversary": 0}),
}
ABLATION_FOLDS = 3


def set_up(study: Study) -> tuple[Examples, list[Split], dict[str, Recipe]]:
    examples = examples_of(study.corpus)
    recipes = {name: load_recipe(name, RECIPES / f"{study.recipe}.toml") for name in study.models}
    return examples, cross_validation(examples, study.folds), recipes


def scored(
    examples: Examples, splits: Sequence[Split], parts: Sequence[np.ndarray]
) -> dict[str, Any]:
    rows = np.concatenate([split.test for split in splits])
    fold = np.repeat(np.arange(len(splits)), [len(split.test) for split in splits])
    truth, probabilities = examples.targets[rows], np.exp(np.concatenate(parts))
    scores = metrics.score(truth, probabilities, examples.labels, examples.events[rows])
    del scores["reliability"]
    return scores | {"by_fold": metrics.by_fold(truth, probabilities, examples.labels, fold)}


def summary(
    examples: Examples, splits: Sequence[Split], folds: Sequence[FoldResult]
) -> dict[str, Any]:
    found = scored(examples, splits, [fold.test for fold in folds])
    for key in folds[0].early:
        unit, amount = key.split()
        accuracy = scored(examples, splits, [fold.early[key] for fold in folds])["accuracy"]
        found.setdefault("early", {}).setdefault(unit, {})[amount] = accuracy
    if folds[0].history:
        best = [max(epoch["test_accuracy"] for epoch in fold.history) for fold in folds]
        found["best_test_epoch"] = round(float(np.mean(best)), 4)
    return found


def run_study(study: Study, only: str = "") -> dict[str, Any]:
    examples, splits, recipes = set_up(study)
    first = next(iter(recipes.values()))
    reads_claims = first.network_type.reads == "claim"
    if not reads_claims:
        recipes["baseline"] = baseline_recipe(first)
    if only:
        recipes = {only: recipes[only]}
    results = run_folds(recipes, examples, splits, fitter(), work(), early=not reads_claims)
    if reads_claims:
        outputs = {name: [fold.test for fold in folds] for name, folds in results.items()}
        outputs["baseline"] = baseline_outputs(first, examples, splits, fitter(), work())
        models = {name: scored(examples, splits, parts) for name, parts in outputs.items()}
    else:
        models = {name: summary(examples, splits, folds) for name, folds in results.items()}
    return study._asdict() | {"models": models, "seed": first.training.seed}


def run_ablation(study: str, model: str, change: dict[str, Any]) -> dict[str, Any]:
    examples, splits, recipes = set_up(STUDIES[study])
    splits, whole = splits[:ABLATION_FOLDS], recipes[model]
    pair = {"whole": whole, "without": whole.changed({"network": change})}
    early = whole.network_type.reads == "cascade"  # as in the study, whose folds are reused
    results = run_folds(pair, examples, splits, fitter(), work(), early)
    return {"study": study} | {
        name: scored(examples, splits, [fold.test for fold in folds])["by_fold"]["macro_f1"]
        for name, folds in results.items()
    }


def main(names: Sequence[str]) -> None:
    kept = read_result("papers")
    studies, ablations = kept["studies"], kept["ablations"]
    for name, _, only in (given.partition(":") for given in names or STUDIES):
        others = studies[name]["models"] if only else {}
        studies[name] = run_study(STUDIES[name], only)
        studies[name]["models"] = others | studies[name]["models"]
        for model, scores in studies[name]["models"].items():
            means = {key: round(np.mean(own), 3) for key, own in scores["by_fold"].items()}
            print(name, model, *(f"{key} {mean}" for key, mean in means.items()), flush=True)
        for title, (study, model, change) in ABLATIONS.items():
            if study == name and only in ("", model):
                ablations[title] = run_ablation(study, model, change)
        made = provenance(examples_of(STUDIES[name].corpus))
        kept |= made | {"data": kept["data"] | made["data"]}
        write_result("papers", kept)


if __name__ == "__main__":
    main(sys.argv[1:])
