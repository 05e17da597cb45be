"""Measures the thread models on unseen events and on corpora left out, then builds the defaults."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from rumorcore.core.fields import NON_RUMOR
from rumorcore.models.checkpoints.config import ThreadEnsembleConfig
from rumorcore.training.examples import Examples
from rumorcore.training.folds import run_folds
from rumorcore.training.labelled_replies import story_of
from rumorcore.training.provenance import Scores, as_checkpoint, scores_by_corpus
from rumorcore.training.recipe import Recipe, load_recipe
from rumorcore.training.splits import FOLDS, Split
from train.common import provenance, work, write_result
from train.corpora import ENGLISH, NAMES, scored_examples, training_examples
from train.shipping import ship, ship_ensemble
from train.stance_reader.data import fold_of
from train.stance_reader.fit import thread_fitter
from train.thread_verdicts import HeldOut, Verdicts

MEMBERS = ("rvnn-bu", "rvnn-td", "ebgcn", "psin")
ENSEMBLE, BASELINE, TEXT_BASELINE = "ensemble", "baseline", "baseline on text alone"
EPOCHS, CASES_AN_EPOCH = 5, 2_048
METHOD = (
    "These are the scores of its recipe on five folds of held-out events, each calibrated on the "
    "other four. It trains on a sample of each corpus, and is scored on the whole of the English "
    "ones. The weights here were then trained on all the folds. covid-threads holds only rumors, "
    "and weibo's rumors are all false, so each measures one question."
)


def recipes() -> dict[str, Recipe]:
    """The networks train for a fixed time, so no held-out case stops them."""
    baseline = load_recipe(BASELINE)
    return {
        name: load_recipe(name).with_training(epochs=EPOCHS, cases_per_epoch=CASES_AN_EPOCH)
        for name in MEMBERS
    } | {BASELINE: baseline, TEXT_BASELINE: baseline.changed({"network": {"meta": False}})}


@cache
def _both() -> Examples:
    """The scored threads, then those that train."""
    return Examples([*scored_examples().corpora, *training_examples().corpora])


def held_out(parts: Sequence[np.ndarray]) -> HeldOut:
    """Each part's scored threads, by models that trained on nothing of that part."""
    scored = scored_examples()
    trains = np.arange(len(_both())) >= len(scored)
    splits = [
        Split(np.flatnonzero(trains & ~part), np.arange(0), np.flatnonzero(~trains & part))
        for part in parts
    ]
    results = run_folds(recipes(), _both(), splits, thread_fitter(), work())
    outputs = {name: np.full(scored.known.shape, np.nan) for name in results}
    for name, found in results.items():
        for split, result in zip(splits, found, strict=True):
            outputs[name][split.test] = result.test
    return HeldOut([part[~trains] for part in parts], outputs)


@cache
def unseen() -> HeldOut:
    folds = np.array([fold_of(story_of(case)) for case in _both().cases])
    return held_out([folds == fold for fold in range(FOLDS)])


@cache
def left_out() -> HeldOut:
    return held_out([_both().corpus == name for name in ENGLISH])


def questions_of(corpus: str) -> list[str]:
    """The measures that mean something on this corpus."""
    examples = scored_examples()
    labels = {examples.labels[at] for at in examples.targets[examples.corpus == corpus]}
    return ["veracity_f1"] * (len(labels - {NON_RUMOR}) > 1) + ["rumor_f1"] * (NON_RUMOR in labels)


def scores_of(verdicts: Verdicts, experiment: HeldOut) -> Scores:
    rows = np.flatnonzero(np.any(experiment.parts, axis=0))
    scores = scores_by_corpus(scored_examples(), rows, verdicts.probabilities(experiment)[rows])
    for corpus, own in scores.items():
        for key in {"veracity_f1", "rumor_f1"}.difference(questions_of(corpus)):
            del own[key], own[f"{key}_interval"]
    return scores


def chance_levels(corpus: str) -> dict[str, float]:
    """The macro-F1 of guessing evenly among the answers."""
    examples = scored_examples()
    targets = examples.targets[examples.corpus == corpus]
    is_rumor = targets != examples.labels.index(NON_RUMOR)
    levels = {}
    for key in questions_of(corpus):
        answers = is_rumor if key == "rumor_f1" else targets[is_rumor]
        shares = np.unique(answers, return_counts=True)[1] / len(answers)
        levels[key] = round(float(np.mean(2 * shares / (shares * len(shares) + 1))), 4)
    return levels


def build(verdicts: dict[str, Verdicts], scores: dict[str, Scores]) -> None:
    examples, fitter, digests = training_examples(), thread_fitter(), {}
    for name in MEMBERS:
        recipe, own = recipes()[name], verdicts[name]
        checkpoint = as_checkpoint(
            fitter.fit_all(recipe, examples, EPOCHS, work()),
            recipe,
            examples,
            fitter.encoder.source,
            calibration=own.blend(),
            record=own.record(),
            records=own.other_records(),
            method=METHOD,
            scores=scores[name],
            baseline_scores=scores[BASELINE],
        )
        digests[name] = ship(checkpoint)
    own = verdicts[ENSEMBLE]
    ensemble = ThreadEnsembleConfig(
        members=digests, blend=own.blend(), record=own.record(), records=own.other_records()
    )
    ship_ensemble(cascade=ensemble)


def main() -> None:
    groups = {ENSEMBLE: MEMBERS} | {name: (name,) for name in recipes()}
    verdicts = {title: Verdicts(names, unseen(), left_out()) for title, names in groups.items()}
    experiments = {"unseen": unseen(), "left_out": left_out()}
    result: dict[str, Any] = {
        key: {title: scores_of(own, experiment) for title, own in verdicts.items()}
        for key, experiment in experiments.items()
    }
    build(verdicts, result["unseen"])
    result["chance"] = {name: chance_levels(name) for name in NAMES}
    result["named"] = {key: verdicts[ENSEMBLE].naming(own) for key, own in experiments.items()}
    result["recipes"] = {name: recipe.model_dump() for name, recipe in recipes().items()}
    write_result("cascades", result | provenance(scored_examples()))


if __name__ == "__main__":
    main()
