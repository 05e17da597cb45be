"""The trained part of the evidence reader."""

import torch
from torch import Tensor, nn
from torch_geometric.utils import scatter, softmax

from rumorcore.models.evidence.featurizer import SENTENCE_FACTS, PassageBatch
from rumorcore.models.evidence.protocol import BEARINGS
from rumorcore.models.shared.standardize import Standardize


class PassageHead(nn.Module):
    """A passage's bearing and its deciding sentence, from a frozen inference model's states.

    A pointer p scores each sentence sᵢ. One hidden layer reads the whole passage h beside the
    sentences that the pointer favours. The backbone's own three outputs b also have a direct path:

        logits = MLP([h ‖ Σᵢ softmax(p·sᵢ) sᵢ ‖ b]) + W b.

    Args:
        width: The backbone's width.
        hidden: The hidden layer's width.
    """

    def __init__(self, width: int, hidden: int) -> None:
        super().__init__()
        self.width = width
        sentence_width = 2 * width + SENTENCE_FACTS
        row_width = 6 * width + sentence_width + 3
        self.scale_sentences = Standardize(sentence_width)
        self.pointer = nn.Linear(sentence_width, 1, bias=False)
        self.scale_rows = Standardize(row_width)
        self.hidden = nn.Linear(row_width, hidden)
        self.dropout = nn.Dropout(0.3)
        self.output = nn.Linear(hidden, len(BEARINGS))
        self.direct = nn.Linear(3, len(BEARINGS), bias=False)

    def forward(self, data: PassageBatch) -> tuple[Tensor, Tensor]:
        """The bearings' logits [P, 4], and a score [S] that is higher for a deciding sentence."""
        rows, scores = self.rows(data)
        return self.classify(self.scale_rows(rows), data.inference), scores

    def rows(self, data: PassageBatch) -> tuple[Tensor, Tensor]:
        """The hidden layer's input, and the pointer's scores."""
        scores = self.pointer(self.scale_sentences(data.sentences))[:, 0]
        pointed = scatter(softmax(scores, data.passage)[:, None] * data.sentences, data.passage)
        return torch.cat([data.wholes, pointed, data.inference], dim=1), scores

    def classify(self, rows: Tensor, inference: Tensor) -> Tensor:
        hidden = self.dropout(nn.functional.gelu(self.hidden(rows)))
        return self.output(hidden) + self.direct(inference)
