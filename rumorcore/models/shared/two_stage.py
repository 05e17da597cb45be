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


def among_rumors(logits: Tensor, rows: Tensor, non_rumor: int | None) -> Tensor:
    """The logits [B, classes], with non-rumor ruled out where `rows` [B] is true."""
    if non_rumor is None:
        return logits
    is_non_rumor = torch.arange(logits.size(1), device=logits.device) == non_rumor
    return logits.masked_fill(rows[:, None] & is_non_rumor, -torch.inf)
