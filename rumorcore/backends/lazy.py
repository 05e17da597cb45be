"""A pretrained model whose weights load when its cache first misses."""

from abc import ABC, abstractmethod
from typing import Generic, TypeVar

import torch

from rumorcore.backends.cache import Cache, MemoryCache
from rumorcore.backends.onednn import has_bfloat16
from rumorcore.backends.transformer import Pretrained
from rumorcore.core.loading import LOADING

Loaded = TypeVar("Loaded")


class LazyModel(ABC, Generic[Loaded]):
    """Threads may share one. `bfloat16` applies only on a CPU that has it."""

    def __init__(
        self,
        source: Pretrained,
        device: torch.device | None = None,
        cache: Cache | None = None,
        bfloat16: bool = False,
    ) -> None:
        self.source = source
        self.device = device or torch.device("cpu")
        self.cache = cache or MemoryCache()
        self.bfloat16 = bfloat16 and self.device.type == "cpu" and has_bfloat16()
        self._model: Loaded | None = None

    def load(self) -> Loaded:
        if self._model is None:
            self.source.folder()  # outside the lock, so that a download holds up no other model
            with LOADING:
                self._model = self._model or self._build()
        return self._model

    @abstractmethod
    def _build(self) -> Loaded: ...
