from typing import Any

import torch
from torch import Tensor, nn

from rumorcore.models.shared.tensors import SparseRows


class _SymmetricProduct(torch.autograd.Function):
    """A x for a symmetric A, whose gradient is the same quick product."""

    @staticmethod
    def forward(ctx: Any, x: Tensor, adjacency: SparseRows) -> Tensor:
        ctx.adjacency = adjacency
        return adjacency @ x.detach()

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        return ctx.adjacency @ gradients[0].contiguous(), None


class GatedGraphLayer(nn.Module):
    """GET's gated graph layer (Xu et al., WWW 2022).

        a = Ã H W_a                         h̃ = tanh(W_h a + U_h (r ⊙ h) + b_h)
        z = σ(W_z a + U_z h + b_z)          h' = z ⊙ h̃ + (1 − z) ⊙ h
        r = σ(W_r a + U_r h + b_r)

    `keep` scales each node's row and column of Ã, so a 0 cuts that node off. With `rows`, only
    those nodes' new states are computed.

    Shapes: x [N, channels], adjacency [N, N] symmetric, keep [N, 1], rows [R] → [R, channels].
    """

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.message = nn.Linear(channels, channels, bias=False)
        self.from_message = nn.Linear(channels, 3 * channels)
        self.from_state = nn.Linear(channels, 2 * channels, bias=False)
        self.from_reset = nn.Linear(channels, channels, bias=False)

    def forward(
        self,
        x: Tensor,
        adjacency: SparseRows,
        keep: Tensor | None = None,
        rows: Tensor | None = None,
    ) -> Tensor:
        def wanted(every: Tensor) -> Tensor:
            return every if rows is None else every.index_select(0, rows)

        if keep is None:
            gathered = wanted(_SymmetricProduct.apply(x, adjacency))
        else:
            gathered = wanted(_SymmetricProduct.apply(x * keep, adjacency)) * wanted(keep)
        x = wanted(x)
        # W_a is folded into the next weights: one product over the nodes instead of two.
        weights = (self.from_message.weight @ self.message.weight).chunk(3)
        z, r, h = (
            nn.functional.linear(gathered, weight, bias)
            for weight, bias in zip(weights, self.from_message.bias.chunk(3), strict=True)
        )
        u_z, u_r = self.from_state.weight.chunk(2)
        update = torch.addmm(z, x, u_z.T).sigmoid_()
        reset = torch.addmm(r, x, u_r.T).sigmoid_()
        candidate = torch.addmm(h, reset * x, self.from_reset.weight.T).tanh_()
        return torch.lerp(x, candidate.to(x.dtype), update.to(x.dtype))
