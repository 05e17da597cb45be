import torch
from torch import Tensor, nn
from torch_geometric.utils import scatter, softmax


class AttentionPool(nn.Module):
    """GET's attentive readout (Xu et al., WWW 2022). With no query, it is PSIN's pooling.

        p_j = tanh([H_j ; q] W_c)        α = softmax_j(p_j W_p)        result = Σ_j α_j H_j

    A graph with no nodes pools to zero.

    Shapes: x [N, channels], batch [N], query [B, query_channels]
    → [B, heads × channels], α [N] averaged over the heads.
    """

    def __init__(self, channels: int, hidden: int, heads: int = 1, query_channels: int = 0) -> None:
        super().__init__()
        self.node = nn.Linear(channels, hidden, bias=False)
        self.query = nn.Linear(query_channels, hidden, bias=False) if query_channels else None
        self.score = nn.Linear(hidden, heads, bias=False)

    def forward(
        self, x: Tensor, batch: Tensor, size: int, query: Tensor | None = None
    ) -> tuple[Tensor, Tensor]:
        hidden = self.node(x)
        if self.query is not None:
            hidden = hidden + self.query(query).index_select(0, batch)
        scores = self.score(hidden.tanh()).float()
        alpha = softmax(scores, batch, num_nodes=size)
        heads = [scatter(x * share[:, None], batch, dim_size=size) for share in alpha.unbind(1)]
        return torch.cat(heads, dim=1), alpha.detach().mean(1)
