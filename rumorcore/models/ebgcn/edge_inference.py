import torch
from torch import Tensor, nn


class EdgeInference(nn.Module):
    """EBGCN's edge weights and their consistency loss.

    Wei et al., ACL 2021, https://aclanthology.org/2021.acl-long.297/.

        g_t = f_e(|h_i − h_j|; θ_t)         weight = Σ_t σ(W_t g_t + b_t)
        p = softmax_t(W_t g_t + b_t)        q = softmax_t(μ_t + δ_t ε), ε ~ N(0, 1)
        L_e = mean KL(p ‖ q)                μ_t and log δ_t² are linear in [g_1 ; … ; g_T]

    f_e is a convolution of width one, a LeakyReLU, and a normalisation that keeps the sigmoids
    off their ceiling. Only training samples, and only training has a loss.

    Shapes: x [N, in_channels], edge_index [2, E] → weight [E], loss [].
    """

    def __init__(
        self, in_channels: int, relations: int, channels: int = 16, consistency: bool = True
    ) -> None:
        super().__init__()
        self.convolution = nn.Linear(in_channels, relations * channels)
        self.weight = nn.Parameter(torch.randn(relations, channels) * 0.1)
        self.bias = nn.Parameter(torch.zeros(relations))
        self.gaussian = None
        if consistency:
            self.gaussian = nn.Parameter(torch.randn(2, relations, relations * channels) * 0.05)

    def forward(self, x: Tensor, edge_index: Tensor) -> tuple[Tensor, Tensor]:
        difference = (x.index_select(0, edge_index[0]) - x.index_select(0, edge_index[1])).abs()
        g = nn.functional.leaky_relu(self.convolution(difference)).unflatten(1, self.weight.shape)
        g = nn.functional.layer_norm(g, g.shape[-1:])
        logits = (g * self.weight).sum(-1) + self.bias
        weight = logits.sigmoid().sum(-1)
        if not self.training or self.gaussian is None or not len(logits):
            return weight, weight.new_zeros(())
        mean, log_variance = g.flatten(1) @ self.gaussian.mT
        draw = mean + (log_variance / 2).exp() * torch.randn_like(mean)
        log_p = logits.log_softmax(-1)
        return weight, (log_p.exp() * (log_p - draw.log_softmax(-1))).sum(-1).mean()
