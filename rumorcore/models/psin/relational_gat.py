import torch
from torch import Tensor, nn

from rumorcore.models.psin.edge_attention import EdgeAttention


class RelationalGAT(EdgeAttention):
    """PSIN's attention between accounts (Min et al., WWW 2022).

        e_ij = a_rᵀ LeakyReLU(W_s h_i + W_d h_j)

    An edge's kind is its relation r: a_0 for follows, a_1 for followed, a_0 + a_1 for friend.
    """

    def __init__(self, channels: int, heads: int) -> None:
        super().__init__(channels, heads, vectors=2)

    def score(self, pair: Tensor, kind: Tensor) -> Tensor:
        vectors = torch.cat([self.attention, self.attention.sum(0, keepdim=True)])
        return (nn.functional.leaky_relu(pair, 0.2) * vectors.index_select(0, kind)).sum(-1)
