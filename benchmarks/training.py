"""Training steps against the published ways of computing them, and epochs at scale."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from benchmarks import data, published
from benchmarks.measure import (
    Row,
    Work,
    costs,
    faster,
    in_new_process,
    in_turn,
    memory_ratio,
    watched,
)
from rumorcore.backends.encoder import Encoder
from rumorcore.core.settings import load_settings
from rumorcore.models.shared.featurizer import Featurizer
from rumorcore.models.shared.network import Shape
from rumorcore.training.corpora import Corpus
from rumorcore.training.examples import Examples
from rumorcore.training.fitter import make_fitter
from rumorcore.training.recipe import ENCODERS, Recipe, load_recipe
from rumorcore.training.splits import Split
from train.common import RECIPES

TREES, CLAIMS, REPEATS = 128, 32, 15
Forward = Callable[[], Tensor]


def _on_counts(model: str, width: int) -> Recipe:
    """At the paper's width."""
    network = {"meta": False, "width": width, "text_width": width}
    return load_recipe(model, RECIPES / "twitter-counts.toml").changed({"network": network})


def _untrained(recipe: Recipe, cases: Sequence[Any]) -> tuple[Any, list[Any], Any]:
    """A network with dropout off, so that two ways can be compared; its items; and their batch."""
    kind, encoder = recipe.network_type, Encoder()
    featurizer: Featurizer = kind.featurizer_type.fit(cases, recipe.features, encoder)
    torch.manual_seed(0)
    network = kind(
        Shape(labels=["a", "b"], sizes=featurizer.sizes), kind.settings_type(**recipe.network)
    )
    items = featurizer(cases, encoder)
    return network.eval(), items, featurizer.collate(items)


def _step(network: torch.nn.Module, forward: Forward) -> Work:
    optimizer = torch.optim.AdamW(network.parameters(), fused=True)

    def step() -> None:
        optimizer.zero_grad()
        logits = forward()
        torch.nn.functional.cross_entropy(logits, torch.arange(len(logits)) % 2).backward()
        optimizer.step()

    return step


def _steps(network: torch.nn.Module, ours: Forward, theirs: Forward) -> list[tuple[float, float]]:
    torch.testing.assert_close(ours(), theirs(), atol=1e-3, rtol=1e-3)
    return in_turn(_step(network, ours), _step(network, theirs), REPEATS)


def rvnn() -> Iterator[Row]:
    network, _, batch = _untrained(_on_counts("rvnn-td", 100), data.threads("twitter15")[:TREES])
    pairs = _steps(
        network, lambda: network(batch).logits, lambda: published.rvnn_by_node(network, batch)
    )
    yield faster(f"RvNN training step, {TREES} trees", "one node at a time", pairs, 30)


def _ebgcn() -> tuple[torch.nn.Module, Forward, Forward]:
    network, _, batch = _untrained(_on_counts("ebgcn", 64), data.threads("twitter15")[:TREES])
    width = network.shape.sizes["text"]
    return (
        network,
        lambda: network(batch).logits,
        lambda: network(replace(batch, text=published.dense_rows(batch.text, width))).logits,
    )


def _ebgcn_memory(dense: bool) -> int:
    network, *forwards = _ebgcn()
    step = _step(network, forwards[dense])
    with watched() as memory:
        step()
    return memory.growth


def ebgcn() -> Iterator[Row]:
    work, baseline = f"EBGCN training step, {TREES} trees", "dense 5,000-wide input"
    yield faster(work, baseline, _steps(*_ebgcn()), 3)
    ours, theirs = (in_new_process(_ebgcn_memory, dense) for dense in (False, True))
    yield memory_ratio(work, baseline, ours, theirs, 0.5)


def get() -> Iterator[Row]:
    network, items, batch = _untrained(load_recipe("get"), data.claims(CLAIMS))
    padded = published.PaddedClaims(items)
    pairs = _steps(
        network, lambda: network(batch).logits, lambda: published.get_padded(network, padded)
    )
    yield faster(f"GET training step, {CLAIMS} claims", "padded dense word graphs", pairs, 2)


def _epoch(count: int) -> tuple[float, int]:
    """A warm epoch's seconds, and the growth in memory from featurising to the end."""
    some = data.threads()[:100]
    cases = [case.model_copy(update={"label": "ab"[at % 2]}) for at, case in enumerate(some)]
    examples, rows = Examples([Corpus("repeated", [*cases] * (count // 100))]), np.arange(count)
    fitter, recipe = make_fitter(ENCODERS["cascade"], load_settings()), load_recipe("psin")
    recipe = recipe.with_training(epochs=2, fewest_per_epoch=0)
    with tempfile.TemporaryDirectory() as folder:
        fitter.fit(
            recipe,
            Examples([Corpus("warm", [*cases])]),
            Split(rows[:8], rows[:8], rows[:0]),
            Path(folder, "warm"),
        )
        with watched() as memory:
            fitted = fitter.fit(
                recipe, examples, Split(rows, rows[: count // 10], rows[:0]), Path(folder)
            )
    return fitted.history[-1]["seconds"], memory.growth


def epochs() -> Iterator[Row]:
    large, small = (in_new_process(_epoch, count) for count in (5_000, 500))
    work, baseline = "PSIN epoch, 5,000 threads", "500 threads"
    yield costs(work, baseline, [(large[0], small[0])], 12)
    yield memory_ratio(work, baseline, large[1], small[1], 12)


BENCHMARKS = (rvnn, ebgcn, get, epochs)
