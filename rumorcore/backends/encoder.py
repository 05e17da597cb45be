"""The frozen sentence encoder that all models share."""

import os
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
import torch

from rumorcore.backends.cache import Cache, MemoryCache, cached_rows
from rumorcore.backends.sentence_model import SentenceModel, read_pooling_only, read_sentence_model
from rumorcore.backends.transformer import LOADING, Pretrained, Progress, Transformer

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
    source = Pretrained.named(str(name)).pinned()
    read_sentence_model(source.folder(), str(name))  # a refusal comes before any work
    return source.model_copy(update={"all_modules": True})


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

    @cached_property
    def _sentence_model(self) -> SentenceModel:
        if not self.source.all_modules:
            return read_pooling_only(self.source.folder())
        with LOADING:
            model = read_sentence_model(self.source.folder(), self.source.name)
        model.head.to(self.device)
        return model

    @cached_property
    def max_tokens(self) -> int:
        return self._sentence_model.max_tokens or self.load().max_tokens

    def encode(self, texts: Sequence[str], progress: Progress | None = None) -> Encoded:
        name = f"{self.source} with all modules" if self.source.all_modules else str(self.source)
        rows = np.stack(cached_rows(self.cache, name, texts, lambda new: self._rows(new, progress)))
        return Encoded(rows[:, :-1], rows[:, -1] > 0)

    def _rows(
        self, texts: list[str], progress: Progress | None
    ) -> Iterator[tuple[list[int], np.ndarray]]:
        """Each row is a text's vector, then its cut flag."""
        transformer, model, limit = self.load(), self._sentence_model, self.max_tokens
        batch_tokens = 1024 if self.device.type == "cpu" else 32_768
        done = 0
        for start in range(0, len(texts), _TEXTS_AT_ONCE):
            part = [text[: limit * _CHARACTERS_A_TOKEN] for text in texts[start:][:_TEXTS_AT_ONCE]]
            tokens = transformer.tokenize([model.text(text) for text in part], max_length=limit)
            for positions, output, mask in transformer.run(tokens, batch_tokens, None):
                vectors = model.vectors(output.last_hidden_state, mask)
                rows = torch.cat([vectors, mask.sum(1, keepdim=True) >= limit], 1).cpu().numpy()
                rows[[not part[at] for at in positions]] = 0
                yield [start + at for at in positions], rows
                done += len(positions)
                if progress:
                    progress(done, len(texts))
