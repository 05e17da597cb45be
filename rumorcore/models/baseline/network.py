"""The baseline: logistic regression on the source's text beside the mean of the replies'.

Bags of words are summed, damped and normalised instead, which is stronger than their mean.
"""

import numpy as np
import torch
from pydantic import PositiveFloat
from scipy import sparse
from torch import Tensor, nn
from torch_geometric.utils import scatter

from rumorcore.models.shared.featurizer import RecipeTable
from rumorcore.models.shared.network import Network, Output, Shape
from rumorcore.models.stance import STANCES
from rumorcore.models.threads.batch import META_WIDTH, ThreadBatch
from rumorcore.models.threads.featurizer import CascadeFeaturizer
from rumorcore.models.threads.thread import Thread

_NEVER_SEEN = -30.0
_BAG_LENGTH = 3.0  # at 1, the default penalty is too strong for so many rare words
_THREADS_AT_ONCE = 200
_META_COLUMNS = 2 * META_WIDTH + len(STANCES)
_META_SCALE = 0.25  # about the length of an embedding, so that one penalty suits both


class BaselineSettings(RecipeTable):
    inverse_penalty: PositiveFloat = 1.0
    meta: bool = False
    """Whether it also reads what the networks do: stances and the features that have no topic."""


class Baseline(Network):
    title = "Baseline"
    summary = "Uses logistic regression, which the networks have to beat."
    paper = "Logistic regression on the source post's vector beside the mean of the replies'"
    reads = "cascade"
    featurizer_type = CascadeFeaturizer
    settings_type = BaselineSettings

    def __init__(self, shape: Shape, settings: BaselineSettings) -> None:
        super().__init__(shape, settings)
        width = 2 * shape.sizes["text"] + (_META_COLUMNS if settings.meta else 0)
        self.weight = nn.Parameter(torch.zeros(len(shape.labels), width))
        self.bias = nn.Parameter(torch.zeros(len(shape.labels)))
        # All ones, unless the checkpoint stores its own word weights.
        self.idf = nn.Buffer(torch.ones(shape.sizes["text"]))

    def forward(self, data: ThreadBatch, topic: Tensor | None = None) -> Output:
        return Output(nn.functional.linear(self._design(data), self.weight, self.bias))

    def _design(self, data: ThreadBatch) -> Tensor:
        """[threads, columns]. Of each kind of feature, the source's and then the replies'."""
        sides = 2 * data.batch + (data.parent >= 0)
        columns = [self._text(data, sides)]
        if self.settings.meta:
            meta = scatter(data.meta, sides, 0, 2 * len(data), "mean").view(len(data), -1)
            columns += [_META_SCALE * meta, data.stance_odds]
        return torch.cat(columns, dim=1)

    def _text(self, data: ThreadBatch, sides: Tensor) -> Tensor:
        text = data.text
        if isinstance(text, Tensor):
            return scatter(text, sides, 0, 2 * len(data), "mean").view(len(data), -1)
        words = text.values.new_zeros(2 * len(data), len(self.idf))
        places = (sides.repeat_interleave(text.offsets.diff()), text.columns)
        words.index_put_(places, text.values, accumulate=True)
        return _BAG_LENGTH * nn.functional.normalize(words.log1p() * self.idf).view(len(data), -1)

    def solve(self, items: list[Thread], targets: np.ndarray, weights: np.ndarray) -> None:
        from sklearn.linear_model import LogisticRegression

        dense = isinstance(items[0].text, np.ndarray)
        parts = [
            self._design(ThreadBatch.of(items[start : start + _THREADS_AT_ONCE])).numpy()
            for start in range(0, len(items), _THREADS_AT_ONCE)
        ]
        design = np.vstack(parts) if dense else sparse.vstack([*map(sparse.csr_array, parts)])
        fitted = LogisticRegression(C=self.settings.inverse_penalty, max_iter=1_000).fit(
            design, targets, sample_weight=weights / weights.mean()
        )
        # With two classes there is one row of coefficients, which is the second class's.
        rows = fitted.classes_[-len(fitted.coef_) :]
        with torch.no_grad():
            self.weight.zero_()[rows] = torch.tensor(fitted.coef_, dtype=torch.float32)
            self.bias.fill_(_NEVER_SEEN)[fitted.classes_] = 0
            self.bias[rows] = torch.tensor(fitted.intercept_, dtype=torch.float32)
