"""Average-linkage clustering in time and memory that grow about linearly.

Similarity is a dot product, so the mean similarity of two groups is the dot product of their mean
vectors, and a group is as cheap to compare as a post. Few groups are clustered exactly. Many are
split into blocks of near neighbours, and clustered within each. That is repeated, with other blocks
each time, at falling similarities.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

BLOCK = 1_200
_ROUNDS = 14
_FIRST_LEVEL = 0.8
_SPLITTING_STEPS = 4


class Vectors(NamedTuple):
    """One row an item. Two items' similarity is both dot products, plus both offsets."""

    dense: np.ndarray
    words: sparse.csr_array
    offsets: np.ndarray
    signs: np.ndarray | int = 1
    """Whether each column of `dense` adds to a similarity or takes from it."""

    def similarities(self, rows: np.ndarray) -> np.ndarray:
        dense, words, offsets = (part[rows] for part in self[:3])
        both_offsets = offsets[:, None] + offsets
        return (dense * self.signs) @ dense.T + (words @ words.T).toarray() + both_offsets


class Dendrogram(NamedTuple):
    """Each join names one item of either side, and is no higher than the joins below it."""

    items: int
    pairs: np.ndarray
    heights: np.ndarray

    def cut(self, threshold: float) -> np.ndarray:
        """Each item's group, where groups at least so similar are joined."""
        return components(self.items, self.pairs[self.heights >= threshold])


def link(vectors: Vectors, floor: float, block: int = BLOCK) -> Dendrogram:
    """Every join down to the similarity `floor`. No matrix is larger than `block` squared."""
    items = len(vectors.dense)
    chance = np.random.default_rng(0)
    pairs: list[tuple[int, int]] = []
    heights: list[float] = []
    lowest = np.full(items, np.inf)  # for each item that stands for a group, its latest join
    for level in floor + (_FIRST_LEVEL - floor) * np.linspace(1, 0, _ROUNDS) ** 2:
        groups = components(items, np.array(pairs, dtype=int).reshape(-1, 2))
        _, members, sizes = np.unique(groups, return_index=True, return_counts=True)
        means = _means(vectors, groups, sizes)
        is_last = len(sizes) <= block
        for rows in blocks(means.dense, np.arange(len(sizes)), block, chance):
            similarity = means.similarities(rows)
            for kept, taken, height in _joins(similarity, sizes[rows], floor if is_last else level):
                first, second = members[rows[kept]], members[rows[taken]]
                lowest[first] = min(height, lowest[first], lowest[second])
                pairs.append((first, second))
                heights.append(lowest[first])
        if is_last:
            break
    return Dendrogram(items, np.array(pairs, dtype=int).reshape(-1, 2), np.array(heights))


def components(items: int, pairs: np.ndarray) -> np.ndarray:
    """A number for each item, which those that are joined by these pairs share."""
    edges = sparse.coo_array((np.ones(len(pairs)), tuple(pairs.T)), shape=(items, items))
    return connected_components(edges, directed=False)[1]


def _means(vectors: Vectors, groups: np.ndarray, sizes: np.ndarray) -> Vectors:
    shares = (1 / sizes[groups]).astype(np.float32)
    averaging = sparse.csr_array((shares, (groups, np.arange(len(groups)))))
    dense, words, offsets = (averaging @ part for part in vectors[:3])
    return Vectors(dense, words, offsets, vectors.signs)


def blocks(
    dense: np.ndarray, rows: np.ndarray, block: int, chance: np.random.Generator
) -> Iterator[np.ndarray]:
    """Blocks of about equal size, by splitting in two as 2-means would. Each is in rising order."""
    count = -(-len(rows) // block)
    if count <= 1:
        yield np.sort(rows)
        return
    part, split = dense[rows], len(rows) * (count // 2) // count
    order = chance.permutation(len(rows))
    for _ in range(_SPLITTING_STEPS):
        sides = np.empty(len(rows), np.float32)
        sides[order[:split]], sides[order[split:]] = -1 / split, 1 / (len(rows) - split)
        order = np.argpartition(part @ (sides @ part), split)
    for side in (order[:split], order[split:]):
        yield from blocks(dense, rows[side], block, chance)


def _joins(
    similarity: np.ndarray, sizes: np.ndarray, level: float
) -> Iterator[tuple[int, int, float]]:
    """Follows chains of nearest neighbours. A joined group goes on in the lower of its two rows.

    SciPy's `linkage` cannot start from groups of different sizes.
    """
    np.fill_diagonal(similarity, -np.inf)
    sizes = sizes.tolist()
    chain: list[int] = []
    # Joining never raises a group's best similarity, so one that falls short is done with.
    closed = np.where(similarity.max(axis=1) >= level, 0, -np.inf).astype(similarity.dtype)
    while chain or closed.max() == 0:
        chain = chain or [int(closed.argmax())]
        row = similarity[chain[-1]] + closed
        nearest = int(row.argmax())
        if row[nearest] < level:
            closed[chain.pop()] = -np.inf
        elif nearest not in chain[:-2] and (len(chain) < 2 or row[nearest] > row[chain[-2]]):
            chain.append(nearest)
        else:
            height = float(row[chain[-2]])
            kept, taken = sorted((chain.pop(), chain.pop()))
            share = sizes[kept] / (sizes[kept] + sizes[taken])
            joined = share * similarity[kept] + (1 - share) * similarity[taken]
            similarity[kept] = similarity[:, kept] = joined
            sizes[kept] += sizes[taken]
            closed[taken] = -np.inf
            yield kept, taken, height
