"""Cross-validation that keeps each finished fold, so that a killed run loses one at most."""

import hashlib
import json
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from rumorcore.features.threads.thread import Thread
from rumorcore.training.examples import Examples
from rumorcore.training.recipe import Recipe
from rumorcore.training.splits import Split
from rumorcore.training.workbench import Fitted, Workbench

POSTS_SEEN = (1, 2, 5, 10, 20, 50)
MINUTES_SEEN = (0, 5, 15, 60, 240, 1_440)


@dataclass(frozen=True)
class FoldResult:
    """Log-probabilities from one fold's model."""

    test: np.ndarray
    stop: np.ndarray
    early: dict[str, np.ndarray]
    """On the test cases' beginnings, under keys such as "posts 5" and "minutes 60"."""
    history: list[dict[str, float]]


def run_key(recipe: Recipe, examples: Examples, split: Split, bench: Workbench) -> str:
    """Differs whenever a run's result would."""
    about = [recipe.model_dump(), str(bench.encoder.source), bench.hardware.processes]
    about += [[corpus.digest for corpus in examples.corpora], [rows.tolist() for rows in split]]
    return hashlib.sha256(json.dumps(about, sort_keys=True).encode()).hexdigest()[:16]


def run_folds(
    recipes: Mapping[str, Recipe],
    examples: Examples,
    splits: Sequence[Split],
    bench: Workbench,
    work: Path,
    early: bool = False,
) -> dict[str, list[FoldResult]]:
    """Every recipe on the same splits. `early` adds early detection and each epoch's test score."""
    results: dict[str, list[FoldResult]] = {name: [] for name in recipes}
    for split in splits:
        for name, recipe in recipes.items():
            key = f"{recipe.model}-{run_key(recipe, examples, split, bench)}{'-early' * early}"
            done = work / f"{key}.npz"
            if not done.exists():
                fitted = bench.fit(recipe, examples, split, work / key, watch_test=early)
                _keep(fitted, split, work / key, done, early)
            with np.load(done) as kept:
                arrays = dict(kept)
            history = json.loads(str(arrays.pop("history")))
            results[name].append(
                FoldResult(arrays.pop("test"), arrays.pop("stop"), arrays, history)
            )
    return results


def pooled(splits: Sequence[Split], parts: Sequence[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """The scored rows, and the folds' outputs for them."""
    return np.concatenate([split.test for split in splits]), np.concatenate(parts)


def _keep(fitted: Fitted, split: Split, folder: Path, done: Path, early: bool) -> None:
    arrays = {"test": fitted.on(split.test), "stop": fitted.on(split.stop)}
    if early and isinstance(fitted.items[0], Thread):
        arrays |= _beginnings(fitted, [fitted.items[at] for at in split.test])
    folder.mkdir(parents=True, exist_ok=True)
    arrays["history"] = np.array(json.dumps(fitted.history))
    np.savez(folder / "result.npz", allow_pickle=False, **arrays)
    (folder / "result.npz").replace(done)
    shutil.rmtree(folder)


def _beginnings(fitted: Fitted, threads: list[Thread]) -> dict[str, np.ndarray]:
    sizes = {f"posts {posts}": [posts] * len(threads) for posts in POSTS_SEEN}
    if not any(np.isnan(thread.delay[0]) for thread in threads):
        for minutes in MINUTES_SEEN:
            sizes[f"minutes {minutes}"] = [thread.posts_within(60 * minutes) for thread in threads]
    return {
        name: fitted.log_probabilities(map(Thread.first, threads, posts))
        for name, posts in sizes.items()
    }
