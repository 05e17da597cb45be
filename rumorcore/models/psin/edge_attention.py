import torch
from torch import Tensor, nn
from torch_geometric.utils import softmax

EDGES_AT_ONCE = 4_096


class EdgeAttention(nn.Module):
    """GATv2 attention with a residual (Brody et al., ICLR 2022), as PSIN's fusion uses it.

        e_ij = aᵀ LeakyReLU(W_s h_i + W_d h_j)        α = softmax_j(e_ij)
        h_i' = ELU(Σ_j α_ij W_d h_j) + h_i

    Edges are scored in chunks, which keeps a long chain within the processor's cache.
    Subclasses change `score` to use each edge's kind.

    Shapes: x [N, channels], edge_index [2, E] with self-loops, kind [E]
    → x [N, channels], α [E] averaged over the heads.
    """

    def __init__(self, channels: int, heads: int, vectors: int = 1) -> None:
        super().__init__()
        self.shape = (heads, channels // heads)
        self.receiver = nn.Linear(channels, channels, bias=False)
        self.sender = nn.Linear(channels, channels, bias=False)
        self.attention = nn.Parameter(torch.randn(vectors, *self.shape) * self.shape[1] ** -0.5)

    def score(self, pair: Tensor, kind: Tensor) -> Tensor:
        """pair [E, heads, channels / heads] → [E, heads]"""
        return (nn.functional.leaky_relu(pair, 0.2) * self.attention).sum(-1)

    def forward(
        self, x: Tensor, edge_index: Tensor, kind: Tensor | None = None
    ) -> tuple[Tensor, Tensor]:
        receivers = self.receiver(x).unflatten(1, self.shape)
        senders = self.sender(x).unflatten(1, self.shape)
        # Training keeps every chunk for the backward pass, so there chunks would save nothing.
        size = EDGES_AT_ONCE if x.is_cpu and not torch.is_grad_enabled() else 1 << 40
        chunks = edge_index.split(size, dim=1)
        kinds = (edge_index[0] if kind is None else kind).split(size)
        scores = [
            self.score(receivers.index_select(0, i) + senders.index_select(0, j), own_kind)
            for (j, i), own_kind in zip(chunks, kinds, strict=True)
        ]
        alpha = softmax(torch.cat(scores).float(), edge_index[1], num_nodes=len(x))
        gathered = torch.zeros_like(senders, dtype=alpha.dtype).flatten(1)
        for (j, i), share in zip(chunks, alpha.split(size), strict=True):
            gathered.index_add_(0, i, (senders.index_select(0, j) * share[..., None]).flatten(1))
        return nn.functional.elu(gathered) + x, alpha.detach().mean(1)
