"""From labelled cases to a saved, calibrated and scored checkpoint."""

import csv
import io
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from rumorcore.core.outputs import locked
from rumorcore.models.checkpoints.store import Checkpoint, check_destination, save
from rumorcore.training import comparison, starting_point
from rumorcore.training.baselines import baseline_outputs
from rumorcore.training.calibrate import choose_thresholds, fit_blend, measure_record
from rumorcore.training.data import Say
from rumorcore.training.examples import Examples
from rumorcore.training.fitter import Fitter
from rumorcore.training.grouping import with_stories
from rumorcore.training.provenance import as_checkpoint, scores_by_corpus
from rumorcore.training.recipe import Recipe
from rumorcore.training.splits import Split, has_official_folds, single_split, splits_by_event
from rumorcore.training.task import History

_TEST_PARTS = 7
_TEST_PARTS_TO_COMPARE = 4  # telling two models apart takes more stories than scoring one


class Trained(NamedTuple):
    checkpoint: Checkpoint
    comparison: comparison.Comparison | None
    """With the checkpoint that it started from, if there was one."""


def train_checkpoint(
    recipe: Recipe,
    examples: Examples,
    out: Path,
    fitter: Fitter,
    *,
    start: Checkpoint | None = None,
    overwrite: bool = False,
    say: Say = lambda note: None,
) -> Trained:
    """Validate, calibrate and score on held-out cases, then train on them all and save.

    Work goes on in OUT.partial, from which the same call resumes if it is killed.
    """
    examples.check_trainable(recipe.network_type.reads)
    examples = with_stories(examples, fitter.bases)
    test_parts = _TEST_PARTS_TO_COMPARE if start else _TEST_PARTS
    split = single_split(examples, recipe.training.seed, test_parts)
    where, method = _describe(examples, split, say)
    labels, targets = examples.labels, examples.targets

    with _working_folder(out) as work:
        check_destination(out, overwrite)
        run = fitter.prepare(recipe, examples, split, start)
        if (work / run.name).exists():
            say(f"Resuming the run in {work.parent}.")
        elif work.exists():
            say(f"Starting again: the run in {work.parent} had other data, settings or code.")
        fitted = validated = fitter.run(run, work)

        rows, outputs = split.validation, [validated.on(split.validation)]
        weights = examples.weights(rows, recipe.training.weighting)
        calibration = fit_blend(outputs, targets[rows], weights, labels, known=examples.known[rows])
        thresholds = choose_thresholds(
            calibration(outputs, labels), targets[rows], examples.corpus[rows], labels
        )
        probabilities = calibration([validated.on(split.test)], labels)
        baseline = np.exp(baseline_outputs(recipe, examples, [split], fitter, work)[0])
        compared = _compare(start, examples, split, fitter, probabilities, baseline)

        if recipe.training.final_fit:
            say(f"Training again on all {len(examples):,} cases.")
            fitted = fitter.fit_all(recipe, examples, validated.best_epoch, work, start)
            method += " The saved weights were then trained in the same way on all the cases."
        checkpoint = as_checkpoint(
            fitted,
            recipe,
            examples,
            fitter.encoder.source,
            calibration=calibration,
            record=measure_record(probabilities, targets[split.test], labels, where, thresholds),
            method=method,
            scores=scores_by_corpus(examples, split.test, probabilities),
            baseline_scores=scores_by_corpus(examples, split.test, baseline),
        )
        save(checkpoint, out.resolve(), overwrite, _log_text(validated.history))
    return Trained(checkpoint, compared)


@contextmanager
def _working_folder(out: Path) -> Iterator[Path]:
    """Locks `out`. The folder is removed if the block ends well, and else kept to resume from."""
    partial = out.resolve().with_name(f"{out.resolve().name}.partial")
    with locked(out):
        yield partial / "runs"
        shutil.rmtree(partial / "runs", ignore_errors=True)
        with suppress(OSError):
            partial.rmdir()


def _compare(
    start: Checkpoint | None,
    examples: Examples,
    split: Split,
    fitter: Fitter,
    new: np.ndarray,
    baseline: np.ndarray,
) -> comparison.Comparison | None:
    if start is None:
        return None
    starting = starting_point.probabilities_of(start, examples, split.test, fitter.encoder)
    probabilities = {} if starting is None else {comparison.STARTING: starting}
    probabilities |= {comparison.NEW: new, comparison.BASELINE: baseline}
    truth, events = examples.targets[split.test], examples.events[split.test]
    trained_on = {credit.sha256 for credit in start.config.data}
    seen = any(corpus.digest in trained_on for corpus in examples.corpora)
    return comparison.compare(truth, events, examples.labels, probabilities, seen)


def _describe(examples: Examples, split: Split, say: Say) -> tuple[str, str]:
    """The end of the record's sentence, and the method for the card."""
    names = " and ".join(corpus.name for corpus in examples.corpora)
    if has_official_folds(examples):
        where, how = f"on held-out cases from {names}", "by the corpus's first official fold"
    elif examples.is_grouped:
        where, how = f"on held-out stories from {names}", "by groups of like stories"
    elif splits_by_event(examples):
        where, how = f"on held-out events from {names}", "by event"
    else:
        where = f"on held-out cases from {names}, which may share stories with those trained on"
        how = "at random, which flatters the score"
        say(
            "Warning: there are too few events or distinct stories to split by, so one story's "
            "cases fall on both sides and the score will flatter the model."
        )
    method = (
        f"Split {how}: {len(split.train):,} cases to train, {len(split.validation):,} to validate "
        f"and calibrate, and {len(split.test):,} to score."
    )
    say(method)
    return where, method


def _log_text(history: History) -> str:
    if not history:
        return ""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(name.replace("validation_", "stop_") for name in history[0])
    writer.writerows(row.values() for row in history)
    return text.getvalue()
