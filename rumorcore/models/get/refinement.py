import torch
from torch import Tensor, nn

from rumorcore.models.get.gated_graph import GatedGraphLayer
from rumorcore.models.shared.tensors import SparseRows


class Refinement(nn.Module):
    """GET's choice of redundant words (Xu et al., WWW 2022).

        s = GGNN(Ã, H W_s)

    The top-scoring `share` of each graph's remaining nodes is discarded. The result is 0 or 1
    going forward and σ(−s) going back, a straight-through gate, so that the scorer learns.

    Shapes: x [N, channels], batch [N], keep [N, 1] → keep [N, 1].
    """

    def __init__(self, channels: int, share: float) -> None:
        super().__init__()
        self.share = share
        self.project = nn.Linear(channels, 1, bias=False)
        self.scorer = GatedGraphLayer(1)

    def forward(
        self, x: Tensor, adjacency: SparseRows, batch: Tensor, keep: Tensor | None = None
    ) -> Tensor:
        redundancy = self.scorer(self.project(x).float(), adjacency, keep)
        present = torch.ones_like(batch, dtype=torch.bool) if keep is None else keep[:, 0] > 0.5
        # Rounding lets ties go by position rather than by float noise, which varies with the batch.
        scores = redundancy.detach()[:, 0].round(decimals=4).masked_fill(~present, -torch.inf)
        order = scores.argsort(descending=True, stable=True)
        order = order[batch[order].argsort(stable=True)]
        sizes = batch.bincount()
        rank = torch.empty_like(order)
        rank[order] = torch.arange(len(order), device=x.device) - (sizes.cumsum(0) - sizes)[batch]
        discards = (batch[present].bincount(minlength=len(sizes)) * self.share + 1e-4).long()
        soft = (-redundancy).sigmoid()
        gate = (rank >= discards[batch])[:, None] + (soft - soft.detach())
        return gate if keep is None else gate * keep
