import torch
from torch import Tensor, nn


class GatedText(nn.Module):
    """PSIN's node encoder, in which metadata decides how far to trust the text.

        g = σ(w · m + b)        h = W [g · text ; m]

    Shapes: text [N, text_channels], meta [N, meta_channels] → [N, out_channels].
    """

    def __init__(self, text_channels: int, meta_channels: int, out_channels: int) -> None:
        super().__init__()
        self.gate = nn.Linear(meta_channels, 1)
        self.output = nn.Linear(text_channels + meta_channels, out_channels)

    def forward(self, text: Tensor, meta: Tensor) -> Tensor:
        return self.output(torch.cat([self.gate(meta).sigmoid() * text, meta], dim=1))
