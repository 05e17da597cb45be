"""Cross-validation that keeps each finished fold, so that a killed run loses one at most."""

import json
import shutil
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from rumorcore.core.outputs import writing
from rumorcore.models.threads.thread import Thread
from rumorcore.training.examples import Examples
from rumorcore.training.fitter import Fitted, Fitter
from rumorcore.training.recipe import Recipe
from rumorcore.training.splits import Split
from rumorcore.training.task import History

POSTS_SEEN = (1, 2, 5, 10, 20, 50)
MINUTES_SEEN = (0, 5, 15, 60, 240, 1_440)


@dataclass(frozen=True)
class FoldResult:
    """Log-probabilities from one fold's model."""

    test: np.ndarray
    validation: np.ndarray
    early: dict[str, np.ndarray]
    """On the test cases' beginnings, under keys such as "posts 5" and "minutes 60"."""
    history: History
    best_epoch: int


def run_folds(
    recipes: Mapping[str, Recipe],
    examples: Examples,
    splits: Sequence[Split],
    fitter: Fitter,
    work: Path,
    early: bool = False,
) -> dict[str, list[FoldResult]]:
    """Every recipe on the same splits. `early` adds early detection and each epoch's test score."""
    results: dict[str, list[FoldResult]] = {name: [] for name in recipes}
    for split in splits:
        for name, recipe in recipes.items():
            run = fitter.prepare(recipe, examples, split, watch_test=early)
            path = work / f"{run.name}.npz"
            result = _read_result(path)
            if result is None:
                result = _result_of(fitter.run(run, work), split, early)
                _write_result(result, path)
                shutil.rmtree(work / run.name, ignore_errors=True)
            results[name].append(result)
    return results


def pooled(splits: Sequence[Split], parts: Sequence[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """The scored rows, and the folds' outputs for them."""
    return np.concatenate([split.test for split in splits]), np.concatenate(parts)


def _result_of(fitted: Fitted, split: Split, early: bool) -> FoldResult:
    beginnings = {}
    if early and isinstance(fitted.items[0], Thread):
        beginnings = _beginnings(fitted, [fitted.items[at] for at in split.test])
    test = fitted.on(split.test)
    validation = fitted.on(split.validation) if split.validation.size else test[:0]
    return FoldResult(test, validation, beginnings, fitted.history, fitted.best_epoch)


def _write_result(result: FoldResult, path: Path) -> None:
    log = json.dumps([result.history, result.best_epoch])
    arrays = {"test": result.test, "validation": result.validation, "log": np.array(log)}
    with writing(path) as file:
        np.savez(file, allow_pickle=False, **arrays, **result.early)


def _read_result(path: Path) -> FoldResult | None:
    """None for a file that is absent or damaged, whose fold is then trained again."""
    try:
        with path.open("rb") as file, np.load(file) as stored:
            arrays = dict(stored)
    except (OSError, ValueError, EOFError, zipfile.BadZipFile):
        return None
    history, best_epoch = json.loads(str(arrays.pop("log")))
    return FoldResult(arrays.pop("test"), arrays.pop("validation"), arrays, history, best_epoch)


def _beginnings(fitted: Fitted, threads: list[Thread]) -> dict[str, np.ndarray]:
    sizes = {f"posts {posts}": [posts] * len(threads) for posts in POSTS_SEEN}
    if not any(np.isnan(thread.delay[0]) for thread in threads):
        for minutes in MINUTES_SEEN:
            sizes[f"minutes {minutes}"] = [thread.posts_within(60 * minutes) for thread in threads]
    return {
        name: fitted.log_probabilities(map(Thread.first, threads, posts))
        for name, posts in sizes.items()
    }
