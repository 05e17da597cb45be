"""Fits one recipe on one split, sharing features between runs."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import torch

from rumorcore.features.featurizer import Featurizer
from rumorcore.features.threads.featurizer import CascadeFeaturizer
from rumorcore.features.version_1.stance_head import StanceHead
from rumorcore.models.base import Network, Shape
from rumorcore.runtime.encoder import Encoder
from rumorcore.runtime.transformer import Progress
from rumorcore.training.examples import Examples
from rumorcore.training.loop import Hardware, fit_network
from rumorcore.training.recipe import Recipe
from rumorcore.training.splits import Split
from rumorcore.training.task import Feed, Part

StanceSource = Callable[[Collection[str]], StanceHead | None]
"""Gives a stance head that has seen none of these events, if there is one."""


@dataclass(frozen=True)
class Fitted:
    network: Network
    featurizer: Featurizer
    items: list[Any]
    """Every example, featurised."""
    history: list[dict[str, float]]

    def log_probabilities(self, items: Iterable[Any]) -> np.ndarray:
        return self.network.log_probabilities(self.featurizer.batches(items))

    def on(self, rows: np.ndarray) -> np.ndarray:
        return self.log_probabilities(self.items[at] for at in rows)


@dataclass
class Workbench:
    encoder: Encoder
    hardware: Hardware
    stance: StanceSource = lambda held_out: None
    verbose: bool = False
    progress: Progress | None = None
    _latest: tuple[Examples, str, list[Any]] | None = field(default=None, init=False)

    def fit(
        self,
        recipe: Recipe,
        examples: Examples,
        split: Split,
        folder: Path,
        start: tuple[Network, Featurizer] | None = None,
        watch_test: bool = False,
    ) -> Fitted:
        """`watch_test` logs each epoch's test score, which nothing acts on."""
        featurizer = start[1] if start else self._featurizer(recipe, examples, split)
        items = self._items(examples, featurizer)
        topics = examples.topics(split.train)

        def part(rows: np.ndarray) -> Part:
            weights = examples.weights(rows, recipe.training.weighting)
            return Part([items[at] for at in rows], examples.targets[rows], weights, topics[rows])

        torch.manual_seed(recipe.training.seed)
        shape = Shape(labels=examples.labels, sizes=featurizer.sizes, topics=topics.max() + 1)
        kind = recipe.network_type
        network = kind(shape, kind.settings_type(**recipe.network))
        initial = {name: torch.tensor(rows) for name, rows in featurizer.initial_weights.items()}
        network.load_state_dict(_carried(start[0], network) if start else initial, strict=False)
        checked = {"stop": part(split.stop)} | ({"test": part(split.test)} if watch_test else {})
        feed = Feed(featurizer, part(split.train), checked)
        history = fit_network(network, feed, recipe.training, folder, self.hardware, self.verbose)
        return Fitted(network.to(self.hardware.device), featurizer, items, history)

    def _featurizer(self, recipe: Recipe, examples: Examples, split: Split) -> Featurizer:
        cases: list[Any] = [examples.cases[at] for at in split.train]
        fitted = recipe.network_type.featurizer_type.fit(cases, recipe.features, self.encoder)
        if isinstance(fitted, CascadeFeaturizer) and not fitted.vocabulary:
            return fitted.with_stance(self.stance(frozenset(examples.events[split.test].tolist())))
        return fitted

    def _items(self, examples: Examples, featurizer: Featurizer) -> list[Any]:
        if not self._latest or self._latest[:2] != (examples, featurizer.fingerprint):
            self._latest = None  # frees a corpus's features before the next are made
            items = featurizer(examples.cases, self.encoder, self.progress)
            self._latest = (examples, featurizer.fingerprint, items)
        return self._latest[2]


def _carried(old: Network, new: Network) -> dict[str, torch.Tensor]:
    """The weights that still fit. With other classes, the classifier starts afresh."""
    wanted, same_classes = new.state_dict(), old.shape.labels == new.shape.labels
    return {
        name: weight
        for name, weight in old.state_dict().items()
        if name in wanted
        and weight.shape == wanted[name].shape
        and (same_classes or not name.startswith("classifier"))
    }
