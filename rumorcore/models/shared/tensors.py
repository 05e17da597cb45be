"""Containers of tensors that the two kinds of batch share."""

from dataclasses import dataclass, fields, replace
from typing import Self

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor


@dataclass(frozen=True)
class Tensors:
    def to(self, device: torch.device | str) -> Self:
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        moved = {k: v.to(device) for k, v in values.items() if isinstance(v, Tensor | Tensors)}
        return replace(self, **moved)


@dataclass(frozen=True)
class SparseRows(Tensors):
    """A sparse matrix by rows, in the form that `embedding_bag` multiplies."""

    columns: Tensor
    offsets: Tensor
    values: Tensor

    @classmethod
    def of(cls, matrix: csr_array) -> Self:
        return cls(
            torch.from_numpy(matrix.indices.astype(np.int64)),
            torch.from_numpy(matrix.indptr.astype(np.int64)),
            torch.from_numpy(matrix.data.astype(np.float32)),
        )

    def __matmul__(self, dense: Tensor) -> Tensor:
        return torch.nn.functional.embedding_bag(
            self.columns,
            dense.to(self.values.dtype),
            self.offsets,
            mode="sum",
            per_sample_weights=self.values,
            include_last_offset=True,
        )


def owners(sizes: list[int]) -> Tensor:
    """For groups of these sizes laid end to end, the group of each item."""
    return torch.from_numpy(np.repeat(np.arange(len(sizes)), sizes))
