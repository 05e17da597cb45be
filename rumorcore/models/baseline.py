"""The baseline: logistic regression on the source's text beside the mean of the replies'.

Bags of words become two TF-IDF vectors instead, which is several points stronger than their mean.
"""

import numpy as np
import torch
from pydantic import PositiveFloat
from scipy import sparse
from torch import Tensor, nn
from torch_geometric.utils import scatter

from rumorcore.features.featurizer import Settings
from rumorcore.features.threads.batch import ThreadBatch
from rumorcore.features.threads.featurizer import CascadeFeaturizer
from rumorcore.features.threads.thread import Thread
from rumorcore.models.base import Network, Output, Shape

_NEVER_SEEN = -30.0
_BAG_LENGTH = 3.0  # at 1, the default penalty is too strong for so many rare words
_THREADS_AT_ONCE = 200


class BaselineSettings(Settings):
    inverse_penalty: PositiveFloat = 1.0


class Baseline(Network):
    title = "Baseline"
    summary = "Uses logistic regression, which the networks have to beat."
    paper = "Logistic regression on the source post's vector beside the mean of the replies'"
    reads = "cascade"
    featurizer_type = CascadeFeaturizer
    settings_type = BaselineSettings

    def __init__(self, shape: Shape, settings: BaselineSettings) -> None:
        super().__init__(shape, settings)
        self.weight = nn.Parameter(torch.zeros(len(shape.labels), 2 * shape.sizes["text"]))
        self.bias = nn.Parameter(torch.zeros(len(shape.labels)))
        self.idf = nn.Buffer(torch.ones(shape.sizes["text"]))

    def forward(self, data: ThreadBatch, topic: Tensor | None = None) -> Output:
        return Output(nn.functional.linear(self._design(data), self.weight, self.bias))

    def _design(self, data: ThreadBatch) -> Tensor:
        """[threads, 2 × text width]: the source, then the replies."""
        sides, text = 2 * data.batch + (data.parent >= 0), data.text
        if isinstance(text, Tensor):
            return scatter(text, sides, 0, 2 * len(data), "mean").view(len(data), -1)
        words = text.values.new_zeros(2 * len(data), len(self.idf))
        places = (sides.repeat_interleave(text.offsets.diff()), text.columns)
        words.index_put_(places, text.values, accumulate=True)
        return _BAG_LENGTH * nn.functional.normalize(words.log1p() * self.idf).view(len(data), -1)

    def solve(self, items: list[Thread], targets: np.ndarray, weights: np.ndarray) -> None:
        from sklearn.linear_model import LogisticRegression

        dense = isinstance(items[0].text, np.ndarray)
        if not dense:
            threads_with = sum(np.ravel(thread.text.sum(0)) > 0 for thread in items)
            self.idf[: np.size(threads_with)] = torch.tensor(
                1 + np.log((1 + len(items)) / (1 + threads_with))
            )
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
