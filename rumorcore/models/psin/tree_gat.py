import torch
from torch import Tensor, nn

from rumorcore.models.psin.edge_attention import EdgeAttention


class TreeGAT(EdgeAttention):
    """PSIN's attention between a post and its ancestors (Min et al., WWW 2022).

        e_ij = aᵀ LeakyReLU(W_s h_i + W_d h_j + v[d_i − d_j + d_max])

    An edge's kind is the signed difference in depth, d_i − d_j, with i the receiver.
    """

    def __init__(self, channels: int, heads: int, max_levels: int) -> None:
        super().__init__(channels, heads)
        self.max_levels = max_levels
        self.position = nn.Parameter(torch.randn(2 * max_levels + 1, channels) * 0.1)

    def score(self, pair: Tensor, kind: Tensor) -> Tensor:
        position = self.position.index_select(0, kind + self.max_levels)
        return super().score(pair + position.view_as(pair), kind)
