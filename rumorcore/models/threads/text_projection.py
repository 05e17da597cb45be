import torch
from torch import Tensor, nn

from rumorcore.models.shared.tensors import SparseRows


class TextProjection(nn.Module):
    """x E, for dense embeddings or sparse bags of words, with dropout on x.

    Shapes: x [N, in_channels] → [N, out_channels].
    """

    def __init__(self, in_channels: int, out_channels: int, dropout: float = 0.0) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.randn(in_channels, out_channels) * 0.02)
        self.dropout = dropout

    def forward(self, x: Tensor | SparseRows) -> Tensor:
        if isinstance(x, SparseRows):
            values = nn.functional.dropout(x.values, self.dropout, self.training)
            return SparseRows(x.columns, x.offsets, values) @ self.weight
        return nn.functional.dropout(x, self.dropout, self.training) @ self.weight
