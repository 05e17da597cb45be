"""A rumor's class from a thread's summary alone: its mix of stances, and its cue words."""

from collections.abc import Iterable

import numpy as np
import torch
from torch import Tensor, nn

from rumorcore.models.stance import STANCES
from rumorcore.models.threads.batch import CUE_WIDTH, ThreadBatch

_SOURCE_CUE_GAIN = 0.2  # one post's cues vary far more than the replies' mean
_INVERSE_PENALTY = 0.3
_NEVER_SEEN = -10.0


class SummaryHead(nn.Module):
    """Logistic regression, solved before the network trains.

    The signal is faint, and gradient steps leave more noise in the weights than it is worth.

    Args:
        classes: How many there are, non-rumor included.
        non_rumor: Its index. The logits leave it out.
    """

    def __init__(self, classes: int, non_rumor: int) -> None:
        super().__init__()
        self.non_rumor = non_rumor
        self.weight = nn.Buffer(torch.zeros(classes - 1, len(STANCES) + 2 * CUE_WIDTH))
        self.bias = nn.Buffer(torch.zeros(classes - 1))

    def forward(self, data: ThreadBatch) -> Tensor:
        return nn.functional.linear(_summary(data), self.weight, self.bias)

    def solve_first(
        self,
        batches: Iterable[ThreadBatch],
        targets: np.ndarray,
        weights: np.ndarray,
        known: np.ndarray,
    ) -> None:
        from sklearn.linear_model import LogisticRegression

        has_classes = np.delete(known, self.non_rumor, axis=1).sum(1) > 1
        rumors = (targets != self.non_rumor) & has_classes
        classes = (targets - (targets > self.non_rumor))[rumors]
        self.weight.zero_()
        self.bias.fill_(_NEVER_SEEN)[classes] = 0
        if len(set(classes.tolist())) < 2:
            return
        design = torch.cat([_summary(batch) for batch in batches]).numpy()[rumors]
        fitted = LogisticRegression(C=_INVERSE_PENALTY, max_iter=1_000).fit(
            design, classes, sample_weight=weights[rumors] / weights[rumors].mean()
        )
        # With two classes there is one row of coefficients, which is the second class's.
        rows = fitted.classes_[-len(fitted.coef_) :]
        self.weight[rows] = torch.tensor(fitted.coef_).to(self.weight)
        self.bias[rows] = torch.tensor(fitted.intercept_).to(self.bias)


def _summary(data: ThreadBatch) -> Tensor:
    source = _SOURCE_CUE_GAIN * data.cues[data.root]
    return torch.cat([data.stance_odds, source, data.reply_cues], dim=1)
