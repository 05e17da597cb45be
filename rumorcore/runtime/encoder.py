"""The frozen sentence encoder that all models share."""

import json
import os
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import torch

from rumorcore.runtime.cache import Cache, MemoryCache, cached_rows
from rumorcore.runtime.transformer import LOADING, Pretrained, Progress, Transformer

DEFAULT_ENCODER = Pretrained(
    name="sentence-transformers/all-MiniLM-L6-v2",
    revision="1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
)
_TEXTS_AT_ONCE = 20_000
_CHARACTERS_A_TOKEN = 20  # generous, so that only text past the token limit goes untokenized


def encoder_named(name: str | os.PathLike[str] | None) -> Pretrained:
    """The encoder that a user names, pinned so that it cannot change under a checkpoint."""
    if name in (None, DEFAULT_ENCODER.name):
        return DEFAULT_ENCODER
    return Pretrained.named(str(name)).pinned()


class Encoded(NamedTuple):
    vectors: np.ndarray
    """[texts, width], of unit length; zero for an empty text."""
    cut: np.ndarray
    """[texts], true where a text is longer than the encoder reads."""


class Encoder:
    """Turns normalised text into vectors. The weights load when the cache first misses."""

    def __init__(
        self,
        source: Pretrained = DEFAULT_ENCODER,
        device: torch.device | None = None,
        cache: Cache | None = None,
    ) -> None:
        self.source = source
        self.device = device or torch.device("cpu")
        self.cache = cache or MemoryCache()
        self._transformer: Transformer | None = None

    def load(self) -> Transformer:
        if self._transformer is None:
            with LOADING:
                self._transformer = self._transformer or Transformer(
                    self.source, "AutoModel", self.device
                )
        return self._transformer

    def _settings(self, file: str) -> dict[str, Any]:
        path = self.source.folder() / file
        return json.loads(path.read_bytes()) if path.exists() else {}

    @cached_property
    def max_tokens(self) -> int:
        return self._settings("sentence_bert_config.json").get("max_seq_length") or 256

    @cached_property
    def _pools_first_token(self) -> bool:
        pooling = self._settings("1_Pooling/config.json")
        return bool(pooling.get("pooling_mode_cls_token")) or pooling.get("pooling_mode") == "cls"

    def encode(self, texts: Sequence[str], progress: Progress | None = None) -> Encoded:
        rows = np.stack(
            cached_rows(self.cache, str(self.source), texts, lambda new: self._rows(new, progress))
        )
        return Encoded(rows[:, :-1], rows[:, -1] > 0)

    def _rows(
        self, texts: list[str], progress: Progress | None
    ) -> Iterator[tuple[list[int], np.ndarray]]:
        """Each row is a text's vector, then its cut flag."""
        transformer, limit = self.load(), self.max_tokens
        batch_tokens = 1024 if self.device.type == "cpu" else 32_768
        done = 0
        for start in range(0, len(texts), _TEXTS_AT_ONCE):
            part = [text[: limit * _CHARACTERS_A_TOKEN] for text in texts[start:][:_TEXTS_AT_ONCE]]
            tokens = transformer.tokenize(part, max_length=limit)
            for positions, output, mask in transformer.run(tokens, batch_tokens, None):
                states = output.last_hidden_state
                pooled = (
                    states[:, 0]
                    if self._pools_first_token
                    else (mask[:, None].float() @ states)[:, 0]
                )
                vectors = torch.nn.functional.normalize(pooled, dim=1)
                rows = torch.cat([vectors, mask.sum(1, keepdim=True) >= limit], 1).cpu().numpy()
                rows[[not part[at] for at in positions]] = 0
                yield [start + at for at in positions], rows
                done += len(positions)
                if progress:
                    progress(done, len(texts))
