"""From networks' outputs to probabilities that mean what they say."""

from collections.abc import Sequence

import numpy as np
import torch
from pydantic import BaseModel, ConfigDict
from torch import Tensor

from rumorcore.core.fields import NON_RUMOR
from rumorcore.models.shared.two_stage import join_stages, split_stages


class Stored(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class Blend(Stored):
    """A weighted sum of one or more models' log-probabilities.

    Where non-rumor is a class, the odds of rumor and the class of a rumor are summed apart, so
    that what may move only the second (follow edges) cannot move the first.
    """

    class_weights: list[float]
    """One a model."""
    class_bias: list[float]
    """One a class, less non-rumor."""
    rumor_weights: list[float]
    rumor_bias: float = 0.0

    def __call__(self, members: Sequence[np.ndarray], labels: Sequence[str]) -> np.ndarray:
        parts = (self.class_weights, self.class_bias, self.rumor_weights, self.rumor_bias)
        stacked = torch.tensor(np.stack(members), dtype=torch.float64)
        tensors = [torch.tensor(part, dtype=torch.float64) for part in parts]
        return blended(stacked, labels, *tensors).exp().numpy()


def blended(members: Tensor, labels: Sequence[str], *parts: Tensor) -> Tensor:
    """members [models, cases, classes] → log-probabilities. `parts` are a `Blend`'s fields."""
    class_weights, class_bias, rumor_weights, rumor_bias = parts
    if NON_RUMOR not in labels:
        return (torch.einsum("m,mbc->bc", class_weights, members) + class_bias).log_softmax(1)
    at = labels.index(NON_RUMOR)
    odds, classes = split_stages(members.flatten(0, 1), at)
    odds = rumor_weights @ odds.view(len(members), -1) + rumor_bias
    classes = torch.einsum("m,mbc->bc", class_weights, classes.unflatten(0, members.shape[:2]))
    return join_stages(odds, classes + class_bias, at)


def choose_labels(probabilities: np.ndarray, labels: Sequence[str]) -> np.ndarray:
    """The most probable class, except that non-rumor needs more than one half."""
    if NON_RUMOR not in labels:
        return probabilities.argmax(1)
    is_non_rumor = np.array([label == NON_RUMOR for label in labels])
    return np.where(is_non_rumor & (probabilities <= 0.5), -1, probabilities).argmax(1)
