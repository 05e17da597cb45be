"""Measures the thread models with each corpus left out, then builds the default ones."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from rumorcore.core.fields import NON_RUMOR
from rumorcore.models.checkpoints.calibration import Blend, choose_labels
from rumorcore.models.checkpoints.config import ThreadEnsembleConfig
from rumorcore.models.checkpoints.record import TrackRecord
from rumorcore.training.calibrate import fit_blend, fit_record
from rumorcore.training.examples import Examples
from rumorcore.training.folds import FoldResult, run_folds
from rumorcore.training.labelled_replies import story_of
from rumorcore.training.provenance import Scores, as_checkpoint, scores_by_corpus
from rumorcore.training.recipe import Recipe, load_recipe
from rumorcore.training.splits import Split, cross_validation
from rumorcore.verify.threads.verdict import names_label
from train.common import examples_of, provenance, work, write_result
from train.shipping import ship, ship_ensemble
from train.stance_reader.data import CORPORA, fold_of, thread_fitter

EVENT_CORPORA = ("pheme", "twitter-threads")
MEMBERS = ("rvnn-bu", "rvnn-td", "ebgcn", "psin")
ENSEMBLE, BASELINE, STANCE_BASELINE = "ensemble", "baseline", "baseline with stances"
VALIDATION_FOLD = 3
WHERE = "on collections of English tweets that the models had never seen"
METHOD = (
    "These are the scores of its recipe on each corpus, after training, stopping and calibrating "
    "on the other two. The weights here were then trained on all three. covid-threads holds only "
    "rumors, so only its score among rumors means anything."
)


class Experiment:
    """Every recipe's held-out predictions on some splits."""

    def __init__(self, examples: Examples, splits: Sequence[Split]) -> None:
        self.examples, self.splits = examples, splits
        self.rows = np.concatenate([split.test for split in splits])
        self.results: Mapping[str, Sequence[FoldResult]] = run_folds(
            recipes(), examples, splits, thread_fitter(), work()
        )

    def outputs(self, names: Sequence[str]) -> np.ndarray:
        """[models, scored rows, classes]"""
        return np.stack([np.concatenate([f.test for f in self.results[name]]) for name in names])

    def blend(self, rows: np.ndarray, members: Sequence[np.ndarray]) -> Blend:
        examples = self.examples
        weights, only_rumors = examples.weights(rows, "events"), examples.only_rumors[rows]
        return fit_blend(
            members, examples.targets[rows], weights, examples.labels, only_rumors=only_rumors
        )

    def probabilities(self, names: Sequence[str]) -> np.ndarray:
        """Each split's, weighted and calibrated on its validation cases alone."""
        parts = []
        for at, split in enumerate(self.splits):
            folds = [self.results[name][at] for name in names]
            blend = self.blend(split.validation, [fold.validation for fold in folds])
            parts.append(blend([fold.test for fold in folds], self.examples.labels))
        return np.concatenate(parts)

    def scores(self) -> dict[str, Scores]:
        groups = {ENSEMBLE: MEMBERS, **{name: (name,) for name in self.results}}
        groups[f"{ENSEMBLE} with {BASELINE}"] = (*MEMBERS, STANCE_BASELINE)
        found = {
            title: scores_by_corpus(self.examples, self.rows, self.probabilities(names))
            for title, names in groups.items()
        }
        for corpus in set(self.examples.corpus[self.examples.only_rumors].tolist()):
            for scores in found.values():
                del scores[corpus]["rumor_f1"], scores[corpus]["rumor_f1_interval"]
        return found


def recipes() -> dict[str, Recipe]:
    baseline = load_recipe(BASELINE)
    return {name: load_recipe(name) for name in MEMBERS} | {
        BASELINE: baseline,
        STANCE_BASELINE: baseline.changed({"network": {"meta": True}}),
    }


def left_out_splits(examples: Examples) -> list[Split]:
    validates = np.array([fold_of(story_of(case)) == VALIDATION_FOLD for case in examples.cases])
    scored = (examples.corpus == name for name in CORPORA)
    return [
        Split(*map(np.flatnonzero, (~rows & ~validates, ~rows & validates, rows)))
        for rows in scored
    ]


def calibration(
    left_out: Experiment, unseen: Experiment, names: Sequence[str]
) -> tuple[Blend, TrackRecord, np.ndarray]:
    """The blend to ship, its record, and the left-out probabilities behind that.

    A rumor's class is calibrated on left-out corpora. The odds of rumor are calibrated on unseen
    events, because only two corpora have non-rumors, and each means something else by the word.
    For the record, each corpus's blend is fitted without it.
    """

    def blend_without(corpus: str | None) -> Blend:
        classes, rumor = (
            experiment.blend(experiment.rows[kept], list(experiment.outputs(names)[:, kept]))
            for experiment in (left_out, unseen)
            for kept in [experiment.examples.corpus[experiment.rows] != corpus]
        )
        odds = rumor.model_dump(include={"rumor_weights", "rumor_bias"})
        return classes.model_copy(update=odds)

    examples, rows = left_out.examples, left_out.rows
    probabilities = np.concatenate(
        [
            blend_without(corpus)([left_out.results[n][at].test for n in names], examples.labels)
            for at, corpus in enumerate(CORPORA)
        ]
    )
    targets, corpora, events = examples.targets[rows], examples.corpus[rows], examples.events[rows]
    record = fit_record(probabilities, targets, corpora, examples.labels, WHERE, events)
    return blend_without(None), record, probabilities


def named_shares(
    left_out: Experiment, record: TrackRecord, probabilities: np.ndarray
) -> dict[str, float]:
    """By corpus: the share of threads whose headline names a label."""
    labels, corpora = left_out.examples.labels, left_out.examples.corpus[left_out.rows]
    chosen = zip(choose_labels(probabilities, labels), probabilities.tolist(), strict=True)
    named = np.array(
        [names_label(record, labels[at], dict(zip(labels, row, strict=True))) for at, row in chosen]
    )
    return {name: round(float(named[corpora == name].mean()), 4) for name in CORPORA}


def chance_levels(examples: Examples) -> dict[str, dict[str, float]]:
    """The macro-F1 of guessing evenly among the answers."""

    def guessing(answers: np.ndarray) -> float:
        shares = np.unique(answers, return_counts=True)[1] / len(answers)
        return round(float(np.mean(2 * shares / (shares * len(shares) + 1))), 4)

    levels = {}
    for name in CORPORA:
        targets = examples.targets[examples.corpus == name]
        is_rumor = targets != examples.labels.index(NON_RUMOR)
        levels[name] = {"veracity_f1": guessing(targets[is_rumor])}
        if not is_rumor.all():
            levels[name]["rumor_f1"] = guessing(is_rumor)
    return levels


def build(left_out: Experiment, unseen: Experiment, scores: dict[str, Scores]) -> None:
    examples, fitter, digests = left_out.examples, thread_fitter(), {}
    for name in MEMBERS:
        recipe = recipes()[name]
        epochs = int(np.median([fold.best_epoch for fold in unseen.results[name]]))
        blend, record, _ = calibration(left_out, unseen, [name])
        checkpoint = as_checkpoint(
            fitter.fit_all(recipe, examples, epochs, work()),
            recipe,
            examples,
            fitter.encoder.source,
            calibration=blend,
            record=record,
            method=METHOD,
            scores=scores[name],
            baseline_scores=scores[STANCE_BASELINE],
        )
        digests[name] = ship(checkpoint)
    blend, record, _ = calibration(left_out, unseen, MEMBERS)
    ship_ensemble(cascade=ThreadEnsembleConfig(members=digests, blend=blend, record=record))


def main() -> None:
    examples, with_events = examples_of(*CORPORA), examples_of(*EVENT_CORPORA)
    left_out = Experiment(examples, left_out_splits(examples))
    unseen = Experiment(with_events, cross_validation(with_events, "event"))
    result: dict[str, Any] = {"left_out": left_out.scores(), "unseen": unseen.scores()}
    build(left_out, unseen, result["left_out"])
    result["seen"] = Experiment(with_events, cross_validation(with_events, "random")[:1]).scores()
    result["chance"] = chance_levels(examples)
    result["named"] = named_shares(left_out, *calibration(left_out, unseen, MEMBERS)[1:])
    result["recipes"] = {name: recipe.model_dump() for name, recipe in recipes().items()}
    write_result("cascades", result | provenance(examples))


if __name__ == "__main__":
    main()
