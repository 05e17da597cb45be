"""Scores of several models on the same cases, beside logistic regression."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np

from rumorcore.backends.transformer import Pretrained, Progress
from rumorcore.core import Prediction
from rumorcore.core.errors import InputError
from rumorcore.models.checkpoints.calibration import choose_labels
from rumorcore.models.shared.featurizer import chunks_of
from rumorcore.training import metrics
from rumorcore.training.baselines import baseline_outputs
from rumorcore.training.corpora import Corpus
from rumorcore.training.examples import Examples
from rumorcore.training.fitter import Fitter
from rumorcore.training.folds import pooled, run_folds
from rumorcore.training.grouping import with_stories
from rumorcore.training.labelled import probability_table
from rumorcore.training.provenance import credits_of, scores_by_corpus, versions
from rumorcore.training.recipe import ENCODERS, Recipe, load_recipe
from rumorcore.training.splits import Folds, cross_validation, splits_by_event
from rumorcore.verify.batch.streams import cost_of
from rumorcore.verify.predictor import Predictor

RESULT_VERSION = 1
BASELINE, COMBINED = "baseline", "combined"


@dataclass
class Evaluation:
    examples: Examples
    rows: np.ndarray
    """The examples that were scored."""
    probabilities: dict[str, np.ndarray]
    """By model, for those rows."""
    method: str
    seed: int
    fold: np.ndarray | None = None
    about: dict[str, Any] = field(default_factory=dict)
    """Each model's recipe or version."""
    made: Sequence[Prediction] = ()
    """The predictions, where a predictor made them."""

    def scores(self, name: str) -> dict[str, Any]:
        examples, probabilities = self.examples, self.probabilities[name]
        truth = examples.targets[self.rows]
        scores = metrics.score(truth, probabilities, examples.labels, examples.events[self.rows])
        if self.fold is not None:
            scores["by_fold"] = metrics.by_fold(truth, probabilities, examples.labels, self.fold)
        if len(examples.corpora) > 1:
            scores["by_corpus"] = scores_by_corpus(examples, self.rows, probabilities)
        return scores

    def summary(self) -> dict[str, Any]:
        examples = self.examples
        truth, events = examples.targets[self.rows], examples.events[self.rows]
        return {
            "version": RESULT_VERSION,
            "method": self.method,
            "seed": self.seed,
            "labels": examples.labels,
            "data": [credit.model_dump() for credit in credits_of(examples)],
            "versions": versions(),
            "about": self.about,
            "models": {name: self.scores(name) for name in self.probabilities},
            "paired": [
                {"first": a, "second": b}
                | metrics.paired_difference(truth, first, second, examples.labels, events)
                for (a, first), (b, second) in combinations(self.probabilities.items(), 2)
            ],
        }

    def predictions(self) -> list[dict[str, Any]]:
        labels = self.examples.labels
        guesses = {name: choose_labels(table, labels) for name, table in self.probabilities.items()}
        return [
            {
                "id": self.examples.cases[row].id,
                "event": self.examples.cases[row].event,
                "label": labels[self.examples.targets[row]],
                "fold": None if self.fold is None else int(self.fold[at]),
                "models": {
                    name: {
                        "label": labels[guesses[name][at]],
                        "probabilities": dict(
                            zip(labels, table[at].round(5).tolist(), strict=True)
                        ),
                    }
                    for name, table in self.probabilities.items()
                },
            }
            for at, row in enumerate(self.rows)
        ]


def default_encoder(corpora: Sequence[Corpus]) -> Pretrained:
    return ENCODERS[Examples(corpora).cases[0].kind]


def cross_validate(
    recipes: Mapping[str, Recipe],
    examples: Examples,
    folds: Folds | None,
    fitter: Fitter,
    work: Path,
) -> Evaluation:
    """Every recipe on the same five folds. The baseline reads the first one's input."""
    for recipe in recipes.values():
        examples.check_trainable(recipe.network_type.reads)
    if not folds and any(fold is not None for fold in examples.official_folds):
        folds = "official"
    if folds in (None, "event"):
        examples = with_stories(examples, fitter.bases)
    folds = folds or ("event" if splits_by_event(examples) else "random")
    first = next(iter(recipes.values()))
    splits = cross_validation(examples, folds, first.training.seed)
    results = run_folds(recipes, examples, splits, fitter, work)
    outputs = {name: [fold.test for fold in parts] for name, parts in results.items()}
    if BASELINE not in outputs:
        outputs[BASELINE] = baseline_outputs(first, examples, splits, fitter, work)
    return Evaluation(
        examples,
        np.concatenate([split.test for split in splits]),
        {name: np.exp(np.concatenate(parts)) for name, parts in outputs.items()},
        f"Cross-validated on {len(splits)} {folds} folds, each validated on cases that it does not "
        f"score.{' Like stories were grouped as events.' * examples.is_grouped} The baseline is "
        "logistic regression on the same input.",
        first.training.seed,
        np.repeat(np.arange(len(splits)), [len(split.test) for split in splits]),
        {name: recipe.model_dump() for name, recipe in recipes.items()},
    )


def score_checkpoints(
    predictor: Predictor,
    corpora: Sequence[Corpus],
    fitter: Fitter,
    work: Path,
    progress: Progress | None = None,
) -> Evaluation:
    """Trained models on labelled cases. Several are also scored together."""
    kind = Examples(corpora).cases[0].kind
    predictor.check_reads(kind)
    names = predictor.models_for(kind)
    classes = predictor.labels_for(kind)
    examples = Examples(corpora, classes)
    examples.check_kind(kind)
    predictions: list[Prediction] = []
    for chunk in chunks_of(examples.cases, cost_of):
        predictions += predictor.predict(chunk, split=False)  # a label is for the whole claim
        if progress:
            progress(len(predictions), len(examples))
    probabilities = {
        name: probability_table([p.models[name] for p in predictions], classes) for name in names
    }
    if len(names) > 1:
        probabilities[COMBINED] = probability_table(predictions, classes)
    method = "Scored as they are, with no further training."
    if seen := _trained_on(predictor, names, examples):
        method += f" Warning: {seen} took part in training, so these scores flatter."
    if BASELINE not in probabilities:
        try:
            probabilities[BASELINE], folds = _refitted_baseline(examples, fitter, work)
            method += f" The baseline is logistic regression, on {folds} folds of this data."
        except InputError:
            method += " There are too few cases or classes to cross-validate a baseline."
    rows = np.arange(len(examples))
    about = predictor.versions(names)
    return Evaluation(examples, rows, probabilities, method, 0, about=about, made=predictions)


def _trained_on(predictor: Predictor, names: Sequence[str], examples: Examples) -> str:
    configs = [predictor.member(name).checkpoint.config for name in names]
    digests = {credit.sha256 for config in configs for credit in config.data}
    return " and ".join(corpus.name for corpus in examples.corpora if corpus.digest in digests)


def _refitted_baseline(examples: Examples, fitter: Fitter, work: Path) -> tuple[np.ndarray, str]:
    if len(set(examples.targets.tolist())) < 2:
        raise InputError("There is one class only.")
    examples = with_stories(examples, fitter.bases)
    folds: Folds = "event" if len(set(examples.events.tolist())) < len(examples) else "random"
    splits = cross_validation(examples, folds)
    if any(len(set(examples.targets[split.train].tolist())) < 2 for split in splits):
        raise InputError("A fold would train on one class only.")
    recipe = load_recipe("get" if examples.cases[0].kind == "claim" else BASELINE)
    rows, outputs = pooled(splits, baseline_outputs(recipe, examples, splits, fitter, work))
    return np.exp(outputs)[rows.argsort()], folds
