"""Loaded models, each loaded once and shared by every thread."""

import threading
from dataclasses import dataclass

import torch

from rumorcore.backends.bases import Bases
from rumorcore.backends.cache import Cache
from rumorcore.backends.encoder import Encoder
from rumorcore.core import Case
from rumorcore.models.checkpoints.locate import load_checkpoint
from rumorcore.models.checkpoints.store import Checkpoint
from rumorcore.models.shared.network import Network, Weights


@dataclass(frozen=True, eq=False)
class LoadedModel:
    """A checkpoint under the name that it was asked for by, with the transformers that it needs."""

    name: str
    checkpoint: Checkpoint
    bases: Bases

    @property
    def encoder(self) -> Encoder:
        return self.bases.encoder(self.checkpoint.config.encoder)

    @property
    def network(self) -> Network:
        return self.checkpoint.network

    def weights_on(self, case: Case) -> dict[str, Weights]:
        """The weights that the network shows for one case, by view."""
        featurizer = self.checkpoint.featurizer
        return self.network.run(featurizer.collate(featurizer([case], self.encoder))).weights


class ModelCache:
    def __init__(self, device: torch.device, cache: Cache | None = None) -> None:
        self.bases = Bases(device, cache)
        self._members: dict[str, LoadedModel] = {}
        self._lock = threading.Lock()

    def member(self, name: str) -> LoadedModel:
        with self._lock:
            if name not in self._members:
                checkpoint = load_checkpoint(name)
                checkpoint.network.to(self.bases.device)
                self._members[name] = LoadedModel(name, checkpoint, self.bases)
            return self._members[name]
