"""Passages as the evidence reader sees them: the backbone's states on each one's extract."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import torch
from torch import Tensor

from rumorcore.backends.encoder import Encoder
from rumorcore.backends.pair_model import Pair, PairStates
from rumorcore.backends.transformer import Progress
from rumorcore.models.evidence.extract import EXTRACT_CHARACTERS, Extract, shortened
from rumorcore.models.evidence.sentences import closeness_of
from rumorcore.models.shared.featurizer import Featurizer, State

SENTENCE_FACTS = 3


class PassageFeaturizer(Featurizer):
    """Shortens each passage to the sentences that the backbone reads.

    Args:
        selectors: The selector's weights, by the name of the sentence encoder that they are for.
    """

    def __init__(self, selectors: Mapping[str, np.ndarray]) -> None:
        self.selectors = dict(selectors)

    def __call__(
        self,
        cases: Sequence[Extract],
        encoder: Encoder,
        progress: Progress | None = None,
        room: int = EXTRACT_CHARACTERS,
    ) -> list[Extract]:
        selector = self.selectors[encoder.source.name]
        return [shortened(whole, encoder, selector, room) for whole in cases]

    @staticmethod
    def collate(items: Sequence[Extract], /) -> list[Pair]:
        return [Pair(tuple(extract.texts), extract.claim) for extract in items]

    @property
    def sizes(self) -> dict[str, int]:
        return {}

    def state(self) -> State:
        return State({}, self.selectors)

    @classmethod
    def from_state(cls, state: State) -> Self:
        return cls(state.arrays)


@dataclass(frozen=True)
class PassageBatch:
    """P passages with S sentences in all. d is the backbone's width."""

    wholes: Tensor
    """[P, 6d]: the first token, the mean of the passage and the mean of the claim."""
    inference: Tensor
    """[P, 3]: the backbone's own log-probabilities of entailment, contradiction and neutral."""
    sentences: Tensor
    """[S, 2d + 3]: its mean, its closeness to the claim, its size, and whether it is the last."""
    passage: Tensor
    """[S]: which passage each sentence is in."""

    @classmethod
    def of(cls, pairs: Sequence[Pair], states: Sequence[PairStates]) -> Self:
        wholes = [np.concatenate([own.first, own.premise, own.hypothesis]) for own in states]
        return cls(
            wholes=torch.tensor(np.stack(wholes), dtype=torch.float32).flatten(1),
            inference=torch.tensor(np.stack([own.logits for own in states])).log_softmax(1),
            sentences=torch.tensor(np.concatenate(list(map(_sentence_rows, pairs, states)))),
            passage=torch.repeat_interleave(torch.tensor([len(pair.parts) for pair in pairs])),
        )

    @property
    def closeness(self) -> Tensor:
        return self.sentences[:, -SENTENCE_FACTS]

    def to(self, device: torch.device) -> Self:
        return type(self)(**{name: tensor.to(device) for name, tensor in vars(self).items()})

    def only(self, chosen: Tensor) -> Self:
        """The passages where `chosen` [P] is true."""
        sentences = chosen[self.passage]
        return type(self)(
            wholes=self.wholes[chosen],
            inference=self.inference[chosen],
            sentences=self.sentences[sentences],
            passage=(chosen.cumsum(0) - 1)[self.passage[sentences]],
        )


def _sentence_rows(pair: Pair, states: PairStates) -> np.ndarray:
    closeness = np.array(closeness_of(pair.hypothesis, pair.parts))
    is_last = np.arange(len(pair.parts)) == len(pair.parts) - 1
    facts = [closeness / max(closeness.max(), 1e-6), np.log1p(states.sizes), is_last]
    return np.column_stack([states.parts.reshape(len(is_last), -1), *facts]).astype(np.float32)
