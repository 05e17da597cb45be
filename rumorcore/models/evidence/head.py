from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch_geometric.utils import scatter, softmax

from rumorcore.models.evidence.featurizer import SENTENCE_FACTS, PassageBatch
from rumorcore.models.evidence.passages import PLACES
from rumorcore.models.shared.standardize import Standardize

BEARINGS = ("supports", "refutes", "reports", "neither")
SUPPORTS, REFUTES, REPORTS, NEITHER = range(len(BEARINGS))
_NOT_REFUTES = [SUPPORTS, REPORTS, NEITHER]
_ATTENTION_SCALE = 0.3  # few passages have several windows, so attention should learn slowly


class Reading(NamedTuple):
    logits: Tensor
    """[P, 4]"""
    window_logits: Tensor
    """[W, 4]"""
    sentence_scores: Tensor
    """[S]: higher for a sentence that decides."""

    def deciding_scores(self, data: PassageBatch, bearings: Tensor) -> Tensor:
        """[S]: the pointer's scores, lowered in windows that lack their passage's bearing [P]."""
        agreement = self.window_logits.log_softmax(1).gather(1, bearings[data.passage, None])[:, 0]
        return self.sentence_scores + agreement[data.window]


class PassageHead(nn.Module):
    """A passage's bearing, from a frozen inference model's states.

    A pointer scores each sentence sᵢ. One hidden layer then reads each window beside the sentences
    that the pointer favours, and gives it logits zⱼ and an attention score aⱼ:

        zⱼ, aⱼ = MLP([windowⱼ ‖ Σᵢ softmax(p·sᵢ) sᵢ]).

    One window that refutes is enough, so that a finding outweighs the claim that it quotes:

        P(refutes) = 1 − Πⱼ (1 − softmax(zⱼ)[refutes]).

    The other bearings share what is left, by softmax(Σⱼ softmax(a)ⱼ zⱼ).

    Args:
        width: The inference model's.
        hidden: The hidden layer's width.
    """

    sharpness: Tensor

    def __init__(self, width: int, hidden: int) -> None:
        super().__init__()
        self.width = width
        sentence_width = 2 * width + SENTENCE_FACTS
        window_width = 6 * width + sentence_width + 3
        self.scale_sentences = Standardize(sentence_width)
        self.pointer = nn.Linear(sentence_width, 1, bias=False)
        self.scale_windows = Standardize(window_width)
        self.hidden = nn.Linear(window_width, hidden)
        self.place = nn.Embedding(len(PLACES), hidden)
        self.dropout = nn.Dropout(0.3)
        self.output = nn.Linear(hidden, len(BEARINGS) + 1)
        self.register_buffer("sharpness", torch.ones(()))

    def forward(self, data: PassageBatch) -> Reading:
        scores = self.pointer(self.scale_sentences(data.sentences))[:, 0]
        windows = self.scale_windows(self.window_rows(data, scores))
        logits, window_logits = self.classify(windows, data.place, data.passage)
        return Reading(self.sharpness * logits, window_logits, scores)

    def window_rows(self, data: PassageBatch, sentence_scores: Tensor) -> Tensor:
        shares = softmax(sentence_scores, data.window)
        pointed = scatter(shares[:, None] * data.sentences, data.window)
        return torch.cat([data.windows, pointed, data.inference], dim=1)

    def classify(self, windows: Tensor, place: Tensor, passage: Tensor) -> tuple[Tensor, Tensor]:
        """Each passage's log-probabilities, and each window's logits."""
        hidden = nn.functional.gelu(self.hidden(windows) + self.place(place))
        logits, attention = self.output(self.dropout(hidden)).split(len(BEARINGS), dim=1)
        none_refutes = scatter(logits.log_softmax(1)[:, _NOT_REFUTES].logsumexp(1, True), passage)
        refutes = torch.log(-torch.expm1(none_refutes.clamp(max=-1e-6)))
        shares = softmax(_ATTENTION_SCALE * attention, passage)
        others = scatter(shares * logits[:, _NOT_REFUTES], passage).log_softmax(1) + none_refutes
        return torch.cat([others[:, :REFUTES], refutes, others[:, REFUTES:]], dim=1), logits
