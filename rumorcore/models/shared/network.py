"""What every trainable model declares and returns."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal, NamedTuple, Protocol, runtime_checkable

import numpy as np
import torch
from pydantic import BaseModel, ConfigDict
from torch import Tensor, nn

from rumorcore.core.fields import NON_RUMOR
from rumorcore.models.shared.featurizer import Featurizer, RecipeTable

_FULL_AT_TIMES_EVEN = 4


class Shape(BaseModel):
    """What the data, rather than the recipe, fixes about a network."""

    model_config = ConfigDict(frozen=True)

    labels: list[str]
    sizes: dict[str, int]
    topics: int = 0

    @property
    def non_rumor(self) -> int | None:
        return self.labels.index(NON_RUMOR) if NON_RUMOR in self.labels else None


@dataclass(frozen=True)
class View:
    """One set of weights that a model can show."""

    key: str
    on: Literal["post", "reply", "account", "tie", "word", "passage"]
    """A reply's weight belongs to the edge to its parent; a tie's, to a pair of accounts."""
    title: str
    meaning: str
    is_share: bool = False
    """Shares add up to 1 over a case, and are drawn against an even split."""


def share_ceiling(count: int) -> float:
    """Shares are drawn against an even split, so that uniform weights look uniform."""
    return min(1.0, _FULL_AT_TIMES_EVEN / max(count, 1))


class Weights(NamedTuple):
    values: Tensor
    ceiling: float = 1.0
    """The most that a value can be. Pictures keep to this scale, and never stretch."""
    pairs: Tensor | None = None
    """For ties, [2, E]: the account attended to, and the one attending."""


@dataclass(frozen=True)
class Output:
    logits: Tensor
    weights: dict[str, Weights] = field(default_factory=dict)
    losses: dict[str, Tensor] = field(default_factory=dict)
    """Further terms of the loss, already weighted."""


class Network(nn.Module):
    """`forward` stores nothing on the module, because all visitors share one loaded model."""

    title: ClassVar[str]
    summary: ClassVar[str] = ""
    """What it does, in one plain sentence that starts with a verb."""
    paper: ClassVar[str]
    reads: ClassVar[Literal["cascade", "claim"]]
    gives: ClassVar[Literal["verdict", "bearings", "stances"]] = "verdict"
    """A verdict on the case, the bearing of each passage, or the stance of each reply."""
    featurizer_type: ClassVar[type[Featurizer]]
    shows: ClassVar[tuple[View, ...]] = ()
    settings_type: ClassVar[type[RecipeTable]]
    label_loss_weight: float = 1.0

    def __init__(self, shape: Shape, settings: Any) -> None:
        super().__init__()
        self.shape = shape
        self.settings = settings

    def forward(self, data: Any, topic: Tensor | None = None) -> Output:
        """`topic` is each case's event while training, and -1 where it is to be ignored."""
        raise NotImplementedError

    def log_probabilities(self, batches: Iterable[Any]) -> np.ndarray:
        """[cases, classes], over all the batches."""
        return np.concatenate([self.run(batch).logits.cpu().numpy() for batch in batches])

    def run(self, batch: Any) -> Output:
        """A prediction's forward pass, whose logits are log-probabilities."""
        with torch.inference_mode():
            output = self(batch.to(next(self.parameters()).device))
            return Output(output.logits.log_softmax(1), output.weights)


@runtime_checkable
class Solvable(Protocol):
    """A network that is fitted in one step by a solver of its own, with no epochs."""

    def solve(self, items: list[Any], targets: np.ndarray, weights: np.ndarray) -> None: ...


@runtime_checkable
class SolvedFirst(Protocol):
    """A part of a network that is fitted in one step, before the rest trains."""

    def solve_first(
        self, batches: Iterable[Any], targets: np.ndarray, weights: np.ndarray, known: np.ndarray
    ) -> None: ...
