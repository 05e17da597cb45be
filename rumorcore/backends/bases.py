"""The pretrained transformers in use, each loaded once."""

import torch

from rumorcore.backends.cache import Cache, MemoryCache
from rumorcore.backends.encoder import Encoder
from rumorcore.backends.pair_model import ENGLISH_LARGE, PairModel
from rumorcore.backends.reranker import Reranker
from rumorcore.backends.transformer import Pretrained


class Bases:
    """They share one device and one cache of outputs. None loads until it is first needed."""

    def __init__(
        self, device: torch.device | None = None, cache: Cache | None = None, bfloat16: bool = False
    ) -> None:
        self._bfloat16 = bfloat16
        self.device = device or torch.device("cpu")
        self.cache = cache or MemoryCache()
        self._encoders: dict[Pretrained, Encoder] = {}
        self._pair_models: dict[Pretrained, PairModel] = {}
        self._rerankers: dict[Pretrained, Reranker] = {}

    def encoder(self, source: Pretrained) -> Encoder:
        new = Encoder(source, self.device, self.cache)
        new.foreign = self.encoder(source.foreign) if source.foreign else None
        return self._encoders.setdefault(source, new)

    def pair_model(self, source: Pretrained) -> PairModel:
        # Only bfloat16 makes the large model quick enough, and its head was trained on it.
        new = PairModel(source, self.device, self.cache, self._bfloat16 or source == ENGLISH_LARGE)
        return self._pair_models.setdefault(source, new)

    def reranker(self, source: Pretrained) -> Reranker:
        return self._rerankers.setdefault(source, Reranker(source, self.device, self.cache))
