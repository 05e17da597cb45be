"""Replies as the stance reader sees them: all of them quickly, and some of them closely."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor

from rumorcore.backends.encoder import Encoder
from rumorcore.backends.pair_model import Pair, PairStates
from rumorcore.backends.transformer import Progress
from rumorcore.core import Cascade, Post
from rumorcore.models.shared.featurizer import Featurizer, State
from rumorcore.models.shared.tensors import Tensors
from rumorcore.models.stance.linear_head import EncodedPosts, StanceHead, encode_posts
from rumorcore.models.stance.quick_pass import head_from, head_state
from rumorcore.models.stance.reply_text import in_own_words, opening, own_words
from rumorcore.models.threads.cues import LIKENESS_WIDTH, WORDING_WIDTH

# One hypothesis for every thread: it carries no topic, and is shorter than any source.
_HYPOTHESIS = "That story is true."
_WORDS_READ = 32
_MOST_TOKENS, _ADDED_TOKENS = 38, 8  # of those words, and of the hypothesis with the markers
CONTEXT_WIDTH = WORDING_WIDTH + LIKENESS_WIDTH + 1


class QuickReading(NamedTuple):
    """One thread. Each array has a row a post, the source included."""

    probabilities: np.ndarray
    context: np.ndarray
    """Cue words, likeness to the parent and the source, and whether it answers the source."""
    tokens: np.ndarray
    """About how many a close reading takes. Zero where there is nothing to read."""


class CloseReading(NamedTuple):
    """One reply."""

    states: PairStates
    context: np.ndarray


def pair_of(reply: Post) -> Pair:
    return Pair((opening(own_words(reply), _WORDS_READ),), _HYPOTHESIS)


def encode_replies(
    cascades: Sequence[Cascade], encoder: Encoder, progress: Progress | None = None
) -> tuple[EncodedPosts, np.ndarray]:
    """Every post in its author's own words, and each one's context."""
    posts = encode_posts([in_own_words(cascade) for cascade in cascades], encoder, progress)
    is_direct = [at == 0 for cascade in cascades for at in cascade.parent_positions()]
    return posts, np.column_stack([posts.cues, is_direct]).astype(np.float32)


@dataclass(frozen=True)
class ReplyBatch(Tensors):
    features: Tensor
    """[replies, 6d + 3 + CONTEXT_WIDTH]: the base's states, its three outputs, and the context."""
    in_english: bool = True

    @classmethod
    def of(cls, replies: Sequence[CloseReading], /, in_english: bool = True) -> Self:
        rows = [
            np.concatenate(
                [states.first, states.hypothesis, states.premise, states.logits, context], axis=None
            )
            for states, context in replies
        ]
        return cls(torch.from_numpy(np.stack(rows)).float(), in_english)


@dataclass(frozen=True)
class ReplyFeaturizer(Featurizer):
    """Holds the quick pass, whose readings decide which replies are read closely."""

    stance: StanceHead

    collate = staticmethod(ReplyBatch.of)

    def __call__(
        self, cases: Sequence[Cascade], encoder: Encoder, progress: Progress | None = None
    ) -> list[QuickReading]:
        posts, context = encode_replies(cases, encoder, progress)
        ends = np.cumsum([len(case.posts) for case in cases])[:-1]
        tokens = np.array([len(text.split()) for text in posts.texts]).clip(max=_MOST_TOKENS)
        is_reply = [at > 0 for case in cases for at in range(len(case.posts))]
        tokens = np.where((tokens > 0) & is_reply, tokens + _ADDED_TOKENS, 0)
        arrays = (self.stance.probabilities(posts), context, tokens)
        return list(map(QuickReading, *(np.split(array, ends) for array in arrays)))

    @property
    def sizes(self) -> dict[str, int]:
        return {"context": CONTEXT_WIDTH}

    def state(self) -> State:
        return head_state(self.stance)

    @classmethod
    def from_state(cls, state: State) -> Self:
        return cls(head_from(state))
