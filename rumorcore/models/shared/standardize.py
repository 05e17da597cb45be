import torch
from torch import Tensor, nn


class Standardize(nn.Module):
    """(x − μ) / σ, with each column's μ and σ fixed from the training data.

    Args:
        width: How many columns there are.
    """

    mean: Tensor
    spread: Tensor

    def __init__(self, width: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(width))
        self.register_buffer("spread", torch.ones(width))

    def fit(self, rows: Tensor) -> Tensor:
        """Returns the rows, standardised."""
        self.mean.copy_(rows.mean(0))
        self.spread.copy_(rows.std(0).clamp(min=1e-2))
        return self(rows)

    def forward(self, rows: Tensor) -> Tensor:
        return (rows - self.mean) / self.spread
