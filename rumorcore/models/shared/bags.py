"""Word counts and TF-IDF, kept sparse."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np
from scipy.sparse import csr_array


def terms_of(normalized: str, pairs: bool) -> list[str]:
    tokens = normalized.split()
    return [*tokens, *map(" ".join, pairwise(tokens))] if pairs else tokens


@dataclass(frozen=True)
class Vocabulary:
    """Terms with their inverse document frequencies, or with none for raw counts."""

    terms: list[str]
    idf: list[float] | None
    pairs: bool = False

    @classmethod
    def fit(cls, texts: Sequence[str], size: int, tfidf: bool, pairs: bool = False) -> Self:
        found = Counter(term for text in texts for term in set(terms_of(text, pairs)))
        terms = commonest(found, size, least=2 if pairs else 1)
        idf = [round(math.log((1 + len(texts)) / (1 + found[term])) + 1, 3) for term in terms]
        return cls(terms, idf if tfidf else None, pairs)

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {term: at for at, term in enumerate(self.terms)}

    @cached_property
    def _idf(self) -> np.ndarray:
        return np.array(self.idf, dtype=np.float32)

    def transform(self, texts: Iterable[str]) -> csr_array:
        columns, ends = [], [0]
        known = self._columns
        for text in texts:
            columns += [known[term] for term in terms_of(text, self.pairs) if term in known]
            ends.append(len(columns))
        counts = csr_array(
            (np.ones(len(columns), dtype=np.float32), columns, ends),
            shape=(len(ends) - 1, len(self.terms)),
        )
        counts.sum_duplicates()
        if self.idf is not None:
            counts.data = (1 + np.log(counts.data)) * self._idf[counts.indices]
            rows = np.repeat(np.arange(counts.shape[0]), np.diff(counts.indptr))
            counts.data /= np.sqrt(np.bincount(rows, counts.data**2))[rows]
        return counts


def commonest(counts: Counter[str], size: int, least: int = 1) -> list[str]:
    """Ties go by spelling, so that the order of the data does not matter."""
    ranked = sorted(counts, key=lambda term: (-counts[term], term))
    return [term for term in ranked[:size] if counts[term] >= least]
