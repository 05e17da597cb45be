"""GET's graphs: one node a distinct word, and an edge between words at most two apart."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import torch
from torch import Tensor

from rumorcore.models.shared.tensors import SparseRows, Tensors, owners

UNKNOWN = 0


@dataclass(frozen=True)
class WordGraph:
    words: np.ndarray
    """[nodes]: vocabulary ids, in order of first appearance."""
    neighbours: np.ndarray
    """Every node's neighbours, itself among them, one node after another."""
    degree: np.ndarray

    @classmethod
    def of(cls, forms: Sequence[str], ids: Mapping[str, int]) -> Self:
        """A text with no words is one unknown word, so that every graph can be pooled."""
        nodes: dict[str, int] = {}
        order = np.array([nodes.setdefault(form, len(nodes)) for form in forms or [""]])
        linked = np.eye(len(nodes), dtype=bool)
        for gap in (1, 2):
            linked[order[:-gap], order[gap:]] = linked[order[gap:], order[:-gap]] = True
        return cls(
            np.array([ids.get(form, UNKNOWN) for form in nodes], dtype=np.int32),
            linked.nonzero()[1].astype(np.int16),
            linked.sum(1).astype(np.int16),
        )


@dataclass(frozen=True)
class WordGraphs(Tensors):
    words: Tensor
    adjacency: SparseRows
    """Symmetrically normalised."""
    batch: Tensor

    @classmethod
    def of(cls, graphs: Sequence[WordGraph]) -> Self:
        sizes = [len(graph.words) for graph in graphs]
        degree = np.concatenate([graph.degree for graph in graphs]).astype(np.int64)
        starts = np.repeat(np.cumsum([0, *sizes[:-1]]), [len(g.neighbours) for g in graphs])
        columns = np.concatenate([graph.neighbours for graph in graphs]) + starts
        scale = degree.astype(np.float32) ** -0.5
        return cls(
            torch.from_numpy(np.concatenate([graph.words for graph in graphs])).long(),
            SparseRows(
                torch.from_numpy(columns),
                torch.from_numpy(np.concatenate([[0], degree.cumsum()])),
                torch.from_numpy(np.repeat(scale, degree) * scale[columns]),
            ),
            owners(sizes),
        )


@dataclass(frozen=True)
class ClaimGraphs:
    claim: WordGraph
    speaker: int
    evidence: list[WordGraph]
    publishers: np.ndarray

    def __len__(self) -> int:
        """Its weight in a batch, in units of about one post."""
        return 10 * len(self.evidence)


@dataclass(frozen=True)
class ClaimBatch(Tensors):
    """B claims with E pieces of evidence."""

    claims: WordGraphs
    speakers: Tensor
    evidence: WordGraphs
    publishers: Tensor
    batch: Tensor
    """[E]: the claim of each piece."""

    def __len__(self) -> int:
        return len(self.speakers)

    @classmethod
    def of(cls, items: Sequence[ClaimGraphs]) -> Self:
        return cls(
            WordGraphs.of([item.claim for item in items]),
            torch.tensor([item.speaker for item in items]),
            WordGraphs.of([graph for item in items for graph in item.evidence]),
            torch.from_numpy(np.concatenate([item.publishers for item in items])),
            owners([len(item.evidence) for item in items]),
        )
