"""The input and the classifier that the cascade networks have in common."""

from typing import Annotated

import torch
from pydantic import Field, NonNegativeInt, PositiveInt
from torch import Tensor, nn

from rumorcore.models.shared.featurizer import RecipeTable
from rumorcore.models.shared.network import Shape
from rumorcore.models.shared.two_stage import join_stages
from rumorcore.models.stance import STANCES
from rumorcore.models.threads.batch import TOPIC_FREE_WIDTH, ThreadBatch
from rumorcore.models.threads.summary_head import SummaryHead
from rumorcore.models.threads.text_projection import TextProjection

Rate = Annotated[float, Field(ge=0, lt=1)]
_STANCE_GAIN = 3.0


class CascadeSettings(RecipeTable):
    width: PositiveInt = 64
    text_width: PositiveInt = 64
    source_width: NonNegativeInt = 0
    """Above 0, the source's text has a projection of its own, which every post is given."""
    text_gain: float = 1.0
    text_dropout: Rate = 0.0
    meta: bool = True
    """Whether posts carry the features that have no topic."""
    dropout: Rate = 0.0
    two_heads: bool = False
    """One head for rumor against non-rumor, and one for the class of a rumor."""
    network_share: Annotated[float, Field(ge=0, le=1)] = 1.0
    """Below 1, with two heads, a rumor's class comes from the replies' stances, plus this much
    of the network's own answer."""
    summary_head: bool = False
    """Whether a `SummaryHead` reads those stances, in place of a layer trained with the rest."""


class PostInput(nn.Module):
    def __init__(self, shape: Shape, settings: CascadeSettings) -> None:
        super().__init__()
        width = shape.sizes["text"]
        self.settings = settings
        self.text = TextProjection(width, settings.text_width, settings.text_dropout)
        self.source = (
            TextProjection(width, settings.source_width, settings.text_dropout)
            if settings.source_width
            else None
        )
        self.text_channels = settings.text_width + settings.source_width
        self.channels = self.text_channels + TOPIC_FREE_WIDTH * settings.meta

    def project(self, data: ThreadBatch) -> Tensor:
        text = self.text(data.text)
        if self.source is not None:
            if isinstance(data.text, Tensor):
                source = self.source(data.text[data.root])
            else:
                source = self.source(data.text)[data.root]
            text = torch.cat([text, source.index_select(0, data.batch)], dim=1)
        return text * self.settings.text_gain

    def forward(self, data: ThreadBatch) -> Tensor:
        text = self.project(data)
        return torch.cat([text, data.topic_free], dim=1) if self.settings.meta else text


class Classifier(nn.Module):
    def __init__(self, channels: int, shape: Shape, settings: CascadeSettings) -> None:
        super().__init__()
        self.dropout = nn.Dropout(settings.dropout)
        self.linear = nn.Linear(channels, len(shape.labels))
        self.non_rumor = shape.non_rumor if settings.two_heads else None
        self.network_share = settings.network_share
        self.stance: nn.Linear | None = None
        self.summary: SummaryHead | None = None
        if self.non_rumor is not None and settings.network_share < 1:
            if settings.summary_head:
                self.summary = SummaryHead(len(shape.labels), self.non_rumor)
            else:
                self.stance = nn.Linear(len(STANCES), len(shape.labels) - 1)

    def forward(self, x: Tensor, data: ThreadBatch) -> Tensor:
        logits, at = self.linear(self.dropout(x)).float(), self.non_rumor
        if at is None:
            return logits
        rumors = torch.cat([logits[:, :at], logits[:, at + 1 :]], dim=1)
        # Each learns alone: together, the network would explain every case by its story.
        if self.summary is not None and not self.training:
            rumors = self.summary(data).float() + self.network_share * rumors
        elif self.stance is not None:
            by_stance = self.stance(_STANCE_GAIN * data.stance_odds).float()
            if self.training:
                rumors = torch.where(torch.rand_like(rumors[:, :1]) < 0.5, by_stance, rumors)
            else:
                rumors = by_stance + self.network_share * rumors
        return join_stages(-logits[:, at], rumors, at)
