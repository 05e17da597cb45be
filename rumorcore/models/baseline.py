"""The baseline: logistic regression on the source's text beside the mean of the replies'."""

import numpy as np
import torch
from pydantic import PositiveFloat
from scipy import sparse
from torch import Tensor, nn
from torch_geometric.utils import scatter

from rumorcore.features.featurizer import Settings
from rumorcore.features.thread import Thread
from rumorcore.features.thread_batch import ThreadBatch
from rumorcore.models.base import Network, Output, Shape

_NEVER_SEEN = -30.0


class BaselineSettings(Settings):
    inverse_penalty: PositiveFloat = 1.0


class Baseline(Network):
    title = "Baseline"
    paper = "Logistic regression on the source post's vector beside the mean of the replies'"
    reads = "cascade"
    settings_type = BaselineSettings

    def __init__(self, shape: Shape, settings: BaselineSettings) -> None:
        super().__init__(shape, settings)
        self.weight = nn.Parameter(torch.zeros(2, shape.sizes["text"], len(shape.labels)))
        self.bias = nn.Parameter(torch.zeros(len(shape.labels)))

    def forward(self, data: ThreadBatch, topic: Tensor | None = None) -> Output:
        as_source, as_reply = (data.text @ weight for weight in self.weight)
        replies = scatter(as_reply[data.replies], data.batch[data.replies], 0, len(data), "mean")
        return Output(as_source[data.root] + replies + self.bias)

    def solve(self, items: list[Thread], targets: np.ndarray, weights: np.ndarray) -> None:
        from sklearn.linear_model import LogisticRegression

        sizes = np.array([len(thread) for thread in items])
        roots = sizes.cumsum() - sizes
        dense = isinstance(items[0].text, np.ndarray)
        texts = [thread.text for thread in items]
        posts = np.vstack(texts) if dense else sparse.vstack(texts, format="csr")
        shares = np.repeat(1 / np.maximum(sizes - 1, 1), sizes)
        shares[roots] = 0
        mean = sparse.csr_array((shares, np.arange(len(shares)), [*roots, len(shares)])) @ posts
        design = np.hstack([posts[roots], mean]) if dense else sparse.hstack([posts[roots], mean])
        fitted = LogisticRegression(C=self.settings.inverse_penalty, max_iter=1_000).fit(
            design, targets, sample_weight=weights / weights.mean()
        )
        # With two classes there is one row of coefficients, which is the second class's.
        rows = fitted.classes_[-len(fitted.coef_) :]
        coefficients = torch.tensor(fitted.coef_.T, dtype=torch.float32)
        with torch.no_grad():
            self.weight.zero_()[:, : posts.shape[1], rows] = coefficients.reshape(2, -1, len(rows))
            self.bias.fill_(_NEVER_SEEN)[fitted.classes_] = 0
            self.bias[rows] = torch.tensor(fitted.intercept_, dtype=torch.float32)
