"""Fits one recipe on one split, sharing features between runs."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch

from rumorcore.backends.bases import Bases
from rumorcore.backends.cache import DiskCache
from rumorcore.backends.devices import choose_device
from rumorcore.backends.encoder import Encoder
from rumorcore.backends.transformer import Pretrained, Progress
from rumorcore.core.outputs import locked
from rumorcore.core.settings import Settings
from rumorcore.models.checkpoints.store import Checkpoint
from rumorcore.models.shared.featurizer import Featurizer
from rumorcore.models.shared.network import Network, Shape
from rumorcore.models.stance.quick_pass import QuickPass
from rumorcore.models.threads.featurizer import CascadeFeaturizer
from rumorcore.training.examples import Examples
from rumorcore.training.labelled_replies import story_of
from rumorcore.training.loop import Hardware, fit_network
from rumorcore.training.recipe import Recipe
from rumorcore.training.run_key import digest_of, run_key
from rumorcore.training.splits import Split
from rumorcore.training.stance import QuickPasses, rumoureval_in
from rumorcore.training.task import History, Part, TrainingData, best_epoch

StanceSource = Callable[[Collection[str]], QuickPass | None]
"""Gives a quick pass that has seen none of these stories, if there is one."""


class Features(NamedTuple):
    featurizer: Featurizer
    items: list[Any]
    """Every example, featurized."""
    digest: str
    """Of the items' values, so it follows the encoder, the stance model and the features' code."""


@dataclass(frozen=True)
class Run:
    """A training run that is ready to start."""

    recipe: Recipe
    examples: Examples
    split: Split
    features: Features
    start: Checkpoint | None
    watch_test: bool
    name: str
    """Differs whenever the run's result could, and names its working folder."""


@dataclass(frozen=True)
class Fitted:
    network: Network
    featurizer: Featurizer
    items: list[Any]
    """Every example, featurized."""
    history: History
    best_epoch: int
    """The epoch whose weights the network has, counting from 1."""

    def log_probabilities(self, items: Iterable[Any]) -> np.ndarray:
        return self.network.log_probabilities(self.featurizer.batches(items))

    def on(self, rows: np.ndarray) -> np.ndarray:
        """The log-probabilities of these examples."""
        return self.log_probabilities(self.items[at] for at in rows)


@dataclass
class Fitter:
    """Each run works in its own folder under `work`, from which the same run resumes."""

    encoder: Encoder
    hardware: Hardware
    stance: StanceSource = lambda held_out: None
    verbose: bool = False
    progress: Progress | None = None
    _latest: tuple[Examples, Features] | None = field(default=None, init=False)

    @cached_property
    def bases(self) -> Bases:
        return Bases(self.encoder.device, self.encoder.cache)

    def fit(
        self,
        recipe: Recipe,
        examples: Examples,
        split: Split,
        work: Path,
        start: Checkpoint | None = None,
    ) -> Fitted:
        """Train on the split's training cases, and keep the epoch that validates best."""
        return self.run(self.prepare(recipe, examples, split, start), work)

    def fit_all(
        self,
        recipe: Recipe,
        examples: Examples,
        epochs: int,
        work: Path,
        start: Checkpoint | None = None,
    ) -> Fitted:
        """Train on every example, for as many epochs as validation found best in earlier runs."""
        everything = Split(np.arange(len(examples)), np.arange(0), np.arange(0))
        return self.fit(recipe.with_training(epochs=epochs), examples, everything, work, start)

    def prepare(
        self,
        recipe: Recipe,
        examples: Examples,
        split: Split,
        start: Checkpoint | None = None,
        watch_test: bool = False,
    ) -> Run:
        """Featurize, and name the run. `watch_test` logs test scores, which nothing acts on."""
        featurizer = start.featurizer if start else self._featurizer(recipe, examples, split)
        features = self._features(examples, featurizer)
        key = run_key(
            [recipe.network_type, type(featurizer)],
            recipe.model_dump_json(),
            [features.digest, featurizer.fingerprint, featurizer.initial_weights],
            [examples.labels, examples.targets, examples.events, examples.corpus, list(split)],
            [start.digest if start else None, watch_test],
            [self.hardware.device.type, self.hardware.processes],
        )
        return Run(recipe, examples, split, features, start, watch_test, f"{recipe.model}-{key}")

    def run(self, run: Run, work: Path) -> Fitted:
        settings, examples, split = run.recipe.training, run.examples, run.split
        featurizer, items, _ = run.features
        topics = examples.topics(split.train)

        def part(rows: np.ndarray) -> Part:
            weights = examples.weights(rows, settings.weighting)
            chosen, targets = [items[at] for at in rows], examples.targets[rows]
            return Part(chosen, targets, weights, topics[rows], examples.known[rows])

        scored = {"validation": part(split.validation)} if split.validation.size else {}
        if run.watch_test:
            scored["test"] = part(split.test)
        data = TrainingData(featurizer, part(split.train), scored)
        network, folder = _new_network(run, int(topics.max()) + 1), work / run.name
        with locked(folder):
            history = fit_network(network, data, settings, folder, self.hardware, self.verbose)
        network.to(self.hardware.device)
        return Fitted(network, featurizer, items, history, best_epoch(history, settings))

    def _featurizer(self, recipe: Recipe, examples: Examples, split: Split) -> Featurizer:
        cases: list[Any] = [examples.cases[at] for at in split.train]
        fitted = recipe.network_type.featurizer_type.fit(cases, recipe.features, self.encoder)
        if isinstance(fitted, CascadeFeaturizer) and not fitted.vocabulary:
            held_out = (examples.cases[at] for at in (*split.validation, *split.test))
            return fitted.with_stance(self.stance(frozenset(map(story_of, held_out))))
        return fitted

    def _features(self, examples: Examples, featurizer: Featurizer) -> Features:
        if self._latest:
            earlier, features = self._latest
            if earlier is examples and _alike(features.featurizer, featurizer):
                return features._replace(featurizer=featurizer)
            del features
        self._latest = None  # frees one corpus's features before the next are made
        items = featurizer(examples.cases, self.encoder, self.progress)
        digest = digest_of([digest_of(item) for item in items])
        self._latest = examples, Features(featurizer, items, digest)
        return self._latest[1]


def make_fitter(
    encoder: Pretrained,
    settings: Settings,
    processes: int = 1,
    *,
    verbose: bool = False,
    progress: Progress | None = None,
) -> Fitter:
    """A fitter from a user's choices, which keeps its embeddings on disk."""
    hardware = Hardware(choose_device(settings.device), processes)
    loaded = Encoder(encoder, hardware.device, DiskCache(settings.cache))
    stance = QuickPasses(loaded, partial(rumoureval_in, settings.data))
    return Fitter(loaded, hardware, stance, verbose, progress)


def _alike(first: Featurizer, second: Featurizer) -> bool:
    return type(first) is type(second) and first.fingerprint == second.fingerprint


def _new_network(run: Run, topics: int) -> Network:
    recipe, featurizer = run.recipe, run.features.featurizer
    torch.manual_seed(recipe.training.seed)
    network = recipe.build(Shape(labels=run.examples.labels, sizes=featurizer.sizes, topics=topics))
    if run.start:
        weights = _carried_weights(run.start.network, network)
    else:
        weights = {name: torch.tensor(rows) for name, rows in featurizer.initial_weights.items()}
    network.load_state_dict(weights, strict=False)
    return network


def _carried_weights(old: Network, new: Network) -> dict[str, torch.Tensor]:
    """The weights that still fit. With other classes, the classifier starts afresh."""
    wanted, same_classes = new.state_dict(), old.shape.labels == new.shape.labels
    return {
        name: weight
        for name, weight in old.state_dict().items()
        if name in wanted
        and weight.shape == wanted[name].shape
        and (same_classes or not name.startswith("classifier"))
    }
