"""Passages as the evidence reader sees them: an inference model's states, window by window."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor

from rumorcore.backends.encoder import Encoder
from rumorcore.backends.pair_model import Pair, PairModel, PairStates
from rumorcore.backends.transformer import Progress
from rumorcore.core import Claim
from rumorcore.models.evidence.passages import PLACES, Window, closeness_of, windows_of
from rumorcore.models.shared.featurizer import Featurizer, State

SENTENCE_FACTS = 3


class Passage(NamedTuple):
    claim: str
    windows: Sequence[Window]
    partial: bool = False
    """Some of its sentences were searched but are in no window."""

    @property
    def sentences(self) -> list[str]:
        return [sentence for window in self.windows for sentence in window.sentences]


def passages_of(claim: Claim) -> dict[int, Passage]:
    """The evidence that is in use, by its place in the case."""
    return {
        index: Passage(claim.claim, *windows_of(claim.claim, piece))
        for index, piece in enumerate(claim.evidence)
        if piece.in_use
    }


class PassageFeaturizer(Featurizer):
    """Cuts evidence into windows. It learns nothing, so it stores nothing."""

    def __call__(
        self, cases: Sequence[Claim], encoder: Encoder, progress: Progress | None = None
    ) -> list[dict[int, Passage]]:
        return [passages_of(claim) for claim in cases]

    @staticmethod
    def collate(items: Sequence[dict[int, Passage]], /) -> list[Passage]:
        return list(chain.from_iterable(item.values() for item in items))

    @property
    def sizes(self) -> dict[str, int]:
        return {}

    def state(self) -> State:
        return State({}, {})

    @classmethod
    def from_state(cls, state: State) -> Self:
        return cls()


@dataclass(frozen=True)
class PassageBatch:
    """P passages, with W windows and S sentences in all. d is the base's width."""

    windows: Tensor
    """[W, 6d]: the first token, the mean of the window and the mean of the claim."""
    inference: Tensor
    """[W, 3]: the base's own log-probabilities of entailment, contradiction and neutral."""
    place: Tensor
    """[W]: an index into `PLACES`."""
    passage: Tensor
    """[W]"""
    sentences: Tensor
    """[S, 2d + 3]: its mean, its closeness to the claim, its size, and whether it is the last."""
    window: Tensor
    """[S]"""

    @classmethod
    def read(
        cls, passages: Sequence[Passage], base: PairModel, progress: Progress | None = None
    ) -> Self:
        windows = [(at, window) for at, each in enumerate(passages) for window in each.windows]
        pairs = [
            Pair(window.sentences, " ".join(passages[at].claim.split())) for at, window in windows
        ]
        states = base.read(pairs, progress)
        wholes = [np.concatenate([pair.first, pair.premise, pair.hypothesis]) for pair in states]
        return cls(
            windows=torch.tensor(np.stack(wholes), dtype=torch.float32).flatten(1),
            inference=torch.tensor(np.stack([pair.logits for pair in states])).log_softmax(1),
            place=torch.tensor([PLACES.index(window.place) for _, window in windows]),
            passage=torch.tensor([at for at, _ in windows]),
            sentences=torch.tensor(np.concatenate(list(map(_sentence_rows, pairs, states)))),
            window=torch.repeat_interleave(torch.tensor([len(pair.parts) for pair in pairs])),
        )

    def __len__(self) -> int:
        return int(self.passage[-1]) + 1

    def to(self, device: torch.device) -> Self:
        return type(self)(**{name: tensor.to(device) for name, tensor in vars(self).items()})

    def only(self, chosen: Tensor) -> Self:
        """The passages where `chosen` [P] is true."""
        windows = chosen[self.passage]
        sentences = windows[self.window]
        return type(self)(
            windows=self.windows[windows],
            inference=self.inference[windows],
            place=self.place[windows],
            passage=(chosen.cumsum(0) - 1)[self.passage[windows]],
            sentences=self.sentences[sentences],
            window=(windows.cumsum(0) - 1)[self.window[sentences]],
        )


def _sentence_rows(pair: Pair, states: PairStates) -> np.ndarray:
    closeness = np.array(closeness_of(pair.hypothesis, pair.parts))
    is_last = np.arange(len(pair.parts)) == len(pair.parts) - 1
    facts = [closeness / max(closeness.max(), 1e-6), np.log1p(states.sizes), is_last]
    return np.column_stack([states.parts.reshape(len(is_last), -1), *facts]).astype(np.float32)
