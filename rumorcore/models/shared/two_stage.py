"""Class probabilities as two questions: is it a rumor, and if so of which class?"""

import torch
from torch import Tensor


def split_stages(logits: Tensor, non_rumor: int) -> tuple[Tensor, Tensor]:
    """The log-odds of rumor [B], and log P(class | rumor) [B, classes − 1]."""
    rumors = torch.cat([logits[:, :non_rumor], logits[:, non_rumor + 1 :]], dim=1)
    return rumors.logsumexp(1) - logits[:, non_rumor], rumors.log_softmax(1)


def join_stages(odds: Tensor, rumors: Tensor, non_rumor: int) -> Tensor:
    """The inverse of `split_stages`, as log-probabilities [B, classes]."""
    log_sigmoid = torch.nn.functional.logsigmoid
    rumors = rumors.log_softmax(1) + log_sigmoid(odds)[:, None]
    return torch.cat(
        [rumors[:, :non_rumor], log_sigmoid(-odds)[:, None], rumors[:, non_rumor:]], dim=1
    )


def as_asked(logits: Tensor, known: Tensor, non_rumor: int | None) -> Tensor:
    """The logits [B, classes], confined to the classes `known` [B, classes] to each case's corpus.

    Where a corpus has one class of rumor, that stands for them all, so it teaches no class.
    """
    if non_rumor is None:
        return logits
    is_rumor = torch.arange(logits.size(1), device=logits.device) != non_rumor
    any_rumor = logits.masked_fill(~is_rumor, -torch.inf).logsumexp(1, keepdim=True)
    merged = is_rumor & ((known & is_rumor).sum(1, keepdim=True) == 1)
    return torch.where(merged, any_rumor, logits).masked_fill(~known, -torch.inf)
