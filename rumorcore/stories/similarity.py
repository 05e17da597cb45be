"""How alike two posts are: in meaning, in their words and, a little, in time."""

from collections.abc import Sequence
from datetime import datetime
from itertools import compress
from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn.feature_extraction import DictVectorizer
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.preprocessing import normalize

from rumorcore.backends.bases import Bases
from rumorcore.backends.encoder import DEFAULT_ENCODER, MULTILINGUAL_ENCODER
from rumorcore.backends.transformer import Progress
from rumorcore.core.text.language import language_unless
from rumorcore.core.text.words import stems_of
from rumorcore.stories.linkage import BLOCK, Vectors, blocks

_MEANING = 0.7
_NEIGHBOURS, _LEAST_NEIGHBOUR = 10, 0.35
_CROWD, _MOST_CROWDING = 400, 0.5
_HOUR_GRIDS = 4


class Method(NamedTuple):
    """The constants that `python -m train.stories` chooses."""

    pull: float = 1.0
    """The weight of a post's nearest neighbours in its meaning."""
    crowding: float = 0.6
    """How much more alike two posts must be where hundreds of others resemble them."""
    same_hour: float = 0.1
    multilingual: float = 0.6
    """The weight of meaning where either post is not in English."""
    bonus: float = 0.06
    """Added to every similarity, which puts the best threshold at the default."""


class Similarity:
    """The multilingual encoder is loaded only if some wording is surely not in English."""

    def __init__(
        self,
        wordings: Sequence[str],
        times: Sequence[datetime | None],
        bases: Bases,
        progress: Progress | None = None,
    ) -> None:
        self._is_english = np.array([not language_unless(["en"], own) for own in wordings])
        self._english = self._multilingual = np.zeros((len(wordings), 0), np.float32)
        if english := list(compress(wordings, self._is_english)):
            vectors = bases.encoder(DEFAULT_ENCODER).encode(english, progress).vectors
            self._english = np.zeros((len(wordings), vectors.shape[1]), np.float32)
            self._english[self._is_english] = vectors
        if len(english) < len(wordings):
            encoder = bases.encoder(MULTILINGUAL_ENCODER)
            self._multilingual = encoder.encode(wordings, progress).vectors
        stems = _columns([dict.fromkeys(stems_of(text) or [text], 1.0) for text in wordings])
        self._words = sparse.csr_array(
            TfidfTransformer().fit_transform(stems) * (1 - _MEANING) ** 0.5
        )
        self._hours = _columns(list(map(_hours, times)))

    def centrality(self, rows: Sequence[int]) -> np.ndarray:
        """How near in meaning each of these wordings is to all of them."""
        meanings = (self._english if self._is_english[rows].all() else self._multilingual)[rows]
        return meanings @ meanings.mean(axis=0)

    def vectors(self, method: Method) -> Vectors:
        dense, signs = self._meanings(self._english, self._multilingual, method)
        plain = Vectors(dense, self._words, np.zeros(len(dense), np.float32), signs)
        neighbours, crowding = _surroundings(plain)
        pulled = (
            normalize(own + method.pull * (neighbours @ own)) if own.size else own
            for own in (self._english, self._multilingual)
        )
        dense, _ = self._meanings(next(pulled), next(pulled), method)
        words = sparse.hstack([self._words, self._hours * method.same_hour**0.5], "csr", np.float32)
        return Vectors(dense, words, (method.bonus - method.crowding * crowding) / 2, signs)

    def _meanings(
        self, english: np.ndarray, multilingual: np.ndarray, method: Method
    ) -> tuple[np.ndarray, np.ndarray]:
        """Between two English posts, the last part cancels the multilingual encoder's cosine."""
        is_english, multilingual = (
            self._is_english[:, None],
            multilingual * method.multilingual**0.5,
        )
        parts = [english * _MEANING**0.5 * is_english, multilingual, multilingual * is_english]
        signs = np.array([1, 1, -1], np.float32)
        return np.hstack(parts), np.repeat(signs, [own.shape[1] for own in parts])


def _surroundings(vectors: Vectors) -> tuple[sparse.csr_array, np.ndarray]:
    """The weights of each post's nearest neighbours, and its mean similarity to the 400 nearest."""
    count = len(vectors.dense)
    crowding, entries = np.zeros(count, np.float32), []
    for rows in blocks(vectors.dense, np.arange(count), BLOCK, np.random.default_rng(0)):
        similarity = vectors.similarities(rows)
        np.fill_diagonal(similarity, 0)
        ranked = np.sort(similarity)[:, ::-1].clip(0)
        crowding[rows] = ranked[:, :_CROWD].sum(axis=1)
        least = ranked[:, :_NEIGHBOURS].min(axis=1, keepdims=True).clip(_LEAST_NEIGHBOUR)
        post, near = np.nonzero(similarity >= least)
        entries.append((similarity[post, near] / _NEIGHBOURS, rows[post], rows[near]))
    weights, *places = map(np.concatenate, zip(*entries, strict=True))
    neighbours = sparse.csr_array((weights, tuple(places)), shape=(count, count))
    return neighbours, (crowding / _CROWD).clip(max=_MOST_CROWDING)


def _hours(time: datetime | None) -> dict[str, float]:
    """Its hour in several staggered grids, of which two posts share fewer the further apart."""
    if time is None:
        return {"none": 0.0}
    hour, weight = time.timestamp() / 3600, _HOUR_GRIDS**-0.5
    return {f"{grid} {(hour + grid / _HOUR_GRIDS) // 1}": weight for grid in range(_HOUR_GRIDS)}


def _columns(rows: list[dict[str, float]]) -> sparse.csr_array:
    return sparse.csr_array(DictVectorizer(dtype=np.float32).fit_transform(rows))
