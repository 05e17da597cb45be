"""From labelled cases to a saved, calibrated and scored checkpoint."""

import shutil
from collections.abc import Callable
from pathlib import Path

import numpy as np

from rumorcore.checkpoints.store import LOG, Checkpoint, check_destination, save
from rumorcore.schema.errors import CheckpointError
from rumorcore.training.baselines import baseline_outputs
from rumorcore.training.calibrate import fit_blend, fit_record
from rumorcore.training.examples import Examples
from rumorcore.training.folds import run_key
from rumorcore.training.provenance import as_checkpoint, scores_by_corpus
from rumorcore.training.recipe import Recipe
from rumorcore.training.splits import Split, has_official_folds, single_split, splits_by_event
from rumorcore.training.workbench import Workbench


def train(
    recipe: Recipe,
    examples: Examples,
    out: Path,
    bench: Workbench,
    *,
    start: Checkpoint | None = None,
    overwrite: bool = False,
    say: Callable[[str], None] = lambda note: None,
) -> Checkpoint:
    """Work goes on in OUT.partial, from which the same call resumes if it is killed."""
    examples.check_trainable(recipe.network_type.reads)
    check_destination(out, overwrite)
    split = single_split(examples, recipe.training.seed)
    where, method = _describe(examples, split, say)

    work = out.resolve().with_name(f"{out.resolve().name}.partial")
    run = work / f"{run_key(recipe, examples, split, bench)}{start.digest[:8] if start else ''}"
    if (run / "last.ckpt").exists():
        say(f"Resuming the run in {work}.")
    try:
        run.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise CheckpointError(f"{out} cannot be written: {error.strerror}.") from error
    learnt = (start.network, start.featurizer) if start else None
    fitted = bench.fit(recipe, examples, split, run, learnt)

    labels, targets = examples.labels, examples.targets
    weights = examples.weights(split.stop, recipe.training.weighting)
    calibration = fit_blend([fitted.on(split.stop)], targets[split.stop], weights, labels)
    probabilities = calibration([fitted.on(split.test)], labels)
    record = fit_record(
        probabilities, targets[split.test], examples.corpus[split.test], labels, where
    )
    baseline = np.exp(baseline_outputs(recipe, examples, [split], bench, run)[0])
    checkpoint = as_checkpoint(
        fitted,
        recipe,
        examples,
        bench.encoder.source,
        calibration=calibration,
        record=record,
        method=method,
        scores=scores_by_corpus(examples, split.test, probabilities),
        baseline_scores=scores_by_corpus(examples, split.test, baseline),
    )
    log = (run / LOG).read_text("utf-8") if fitted.history else ""
    save(checkpoint, out.resolve(), overwrite, log)
    shutil.rmtree(run)
    if not any(work.iterdir()):
        work.rmdir()
    return checkpoint


def _describe(examples: Examples, split: Split, say: Callable[[str], None]) -> tuple[str, str]:
    """The end of the record's sentence, and the method for the card."""
    names = " and ".join(corpus.name for corpus in examples.corpora)
    if has_official_folds(examples):
        where, how = f"on held-out cases from {names}", "by the corpus's first official fold"
    elif splits_by_event(examples):
        where, how = f"on held-out events from {names}", "by event"
    else:
        where = f"on held-out cases from {names}, which may share stories with those trained on"
        how = "at random, which flatters the score"
        say(
            "Warning: there are fewer than three events to split by, so cases of one story fall on "
            "both sides and the score will flatter the model. Give each case an 'event'."
        )
    method = (
        f"Split {how}: {len(split.train):,} cases to train, {len(split.stop):,} to stop and "
        f"calibrate, and {len(split.test):,} to score."
    )
    say(method)
    return where, method
