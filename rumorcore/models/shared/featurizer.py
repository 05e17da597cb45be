"""What every featurizer offers, and the part of a recipe that sets one up."""

import hashlib
import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, Literal, NamedTuple, Self, TypeVar

import numpy as np
from pydantic import BaseModel, ConfigDict, PositiveInt

from rumorcore.backends.encoder import Encoder
from rumorcore.backends.transformer import Progress

POSTS_AT_ONCE = 2_000
T = TypeVar("T")


class RecipeTable(BaseModel):
    """Part of a recipe. An unknown key is an error, because it is probably a misspelt one."""

    model_config = ConfigDict(frozen=True, extra="forbid")


class FeatureSettings(RecipeTable):
    text: Literal["embedding", "counts", "tfidf"] = "embedding"
    vocabulary: PositiveInt = 5_000
    word_width: PositiveInt = 64
    glove: str | None = None
    bios: bool = True
    """Whether accounts' descriptions of themselves are read. They can double the encoding."""


class State(NamedTuple):
    """A featurizer as a checkpoint stores it."""

    values: dict[str, Any]
    arrays: dict[str, np.ndarray]


class Featurizer(ABC):
    """Cases to one item each, and items to the batch that a network reads."""

    @classmethod
    def fit(cls, cases: Sequence[Any], settings: FeatureSettings, encoder: Encoder) -> Self:
        """One with the vocabulary or widths that these training cases call for."""
        return cls()

    @abstractmethod
    def __call__(
        self, cases: Sequence[Any], encoder: Encoder, progress: Progress | None = None
    ) -> list[Any]: ...

    @staticmethod
    @abstractmethod
    def collate(items: Sequence[Any], /) -> Any: ...

    def batches(self, items: Iterable[Any]) -> Iterator[Any]:
        return map(self.collate, chunks_of(items))

    def augment(self, item: Any, chance: np.random.Generator, prefixes: float, hide: float) -> Any:
        """The item with some of what is optional taken away, for training."""
        return item

    @property
    @abstractmethod
    def sizes(self) -> dict[str, int]:
        """The widths that a network needs to know."""

    @abstractmethod
    def state(self) -> State: ...

    @classmethod
    @abstractmethod
    def from_state(cls, state: State) -> Self: ...

    @property
    def initial_weights(self) -> dict[str, np.ndarray]:
        """Starting values for some of a network's parameters, by name."""
        return {}

    @cached_property
    def fingerprint(self) -> str:
        """Equal for featurizers whose work can be shared."""
        values, arrays = self.state()
        digest = hashlib.sha256(json.dumps(values, sort_keys=True).encode())
        for name in sorted(arrays):
            digest.update(arrays[name].tobytes())
        return digest.hexdigest()


def chunks_of(items: Iterable[T], size: Callable[[Any], int] = len) -> Iterator[list[T]]:
    """Consecutive items, about `POSTS_AT_ONCE` posts at a time."""
    chunk: list[T] = []
    total = 0
    for item in items:
        if chunk and total + size(item) > POSTS_AT_ONCE:
            yield chunk
            chunk, total = [], 0
        chunk.append(item)
        total += size(item)
    if chunk:
        yield chunk
