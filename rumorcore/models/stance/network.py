"""The stance reader's close reading, for the replies that may take a side.

It is a small head on the states of a frozen inference model, which reads a reply against "That
story is true." English has one backbone and head, and all other languages share another.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import torch
from pydantic import NonNegativeFloat, NonNegativeInt, PositiveInt
from torch import Tensor

from rumorcore.backends.pair_model import ENGLISH_BASE, MULTILINGUAL_BASE, Pair, PairStates
from rumorcore.backends.transformer import Pretrained
from rumorcore.core import Post
from rumorcore.models.shared.featurizer import RecipeTable
from rumorcore.models.shared.network import Network, Output, Shape
from rumorcore.models.shared.tensors import Tensors
from rumorcore.models.stance import DENY, SUPPORT
from rumorcore.models.stance.head import ConversationHead
from rumorcore.models.stance.quick_pass import QuickPass
from rumorcore.models.stance.reply_text import opening, own_words
from rumorcore.models.threads.encoded_posts import EncodedPosts

# One hypothesis for every thread: it carries no topic, and is shorter than any source.
_HYPOTHESIS = "That story is true."
_WORDS_READ = 32
_MOST_TOKENS, _ADDED_TOKENS = 38, 8  # of those words, and of the hypothesis with the markers


def pair_of(reply: Post) -> Pair:
    return Pair((opening(own_words(reply), _WORDS_READ),), _HYPOTHESIS)


@dataclass(frozen=True)
class ReplyBatch(Tensors):
    features: Tensor
    """For each reply: the backbone's states and three outputs, then its cues and place."""
    in_english: bool

    @classmethod
    def of(
        cls, states: Sequence[PairStates], posts: EncodedPosts, rows: np.ndarray, in_english: bool
    ) -> Self:
        read = [np.concatenate([s.first, s.hypothesis, s.premise, s.logits], None) for s in states]
        features = np.hstack(
            [np.stack(read), posts.cues[rows], posts.place[rows]], dtype=np.float32
        )
        return cls(torch.from_numpy(features), in_english)


class StanceReaderSettings(RecipeTable):
    english_base: Pretrained = ENGLISH_BASE
    multilingual_base: Pretrained = MULTILINGUAL_BASE
    width: PositiveInt = 64
    support_worth: NonNegativeFloat = 0.3
    """What finding a supporting reply is worth, where finding a denial is worth 1."""
    least_worth: NonNegativeFloat = 0.085
    """Set by the time that it allows: about a sixth of English tweets reach it."""
    most_replies: NonNegativeInt = 25
    most_share: NonNegativeFloat = 0.2
    """A thread has at most `most_replies`, and this share of its replies, read closely."""


class StanceReader(Network):
    title = "Stance reader"
    summary = "Reads whether each reply supports, denies, queries or only comments on the source."
    paper = "Heads on the frozen states of DeBERTaV3 (He, Gao and Chen, ICLR 2023)"
    reads = "cascade"
    gives = "stances"
    featurizer_type = QuickPass
    settings_type = StanceReaderSettings

    def __init__(self, shape: Shape, settings: StanceReaderSettings) -> None:
        super().__init__(shape, settings)
        self.english = ConversationHead(shape.sizes["features"], settings.width)
        self.multilingual = ConversationHead(shape.sizes["features"], settings.width)

    def forward(self, data: ReplyBatch, topic: Tensor | None = None) -> Output:
        """The logits have a row for each reply and each thing that its parent may be."""
        return Output(self.head(data.in_english)(data.features).flatten(0, 1))

    def head(self, in_english: bool) -> ConversationHead:
        return self.english if in_english else self.multilingual

    def base(self, in_english: bool) -> Pretrained:
        return self.settings.english_base if in_english else self.settings.multilingual_base

    def worth_reading(
        self, quick: np.ndarray, texts: Sequence[str], in_english: bool
    ) -> np.ndarray:
        """The positions of one thread's replies to read closely: the likeliest to take a side.

        A long reply costs more, and so needs a better chance. The quick pass is weaker outside
        English, so there it only sets the order.
        """
        settings = self.settings
        words = np.array([len(text.split()) for text in texts])
        replies = np.flatnonzero(words[1:]) + 1
        worth = quick[replies, DENY] + settings.support_worth * quick[replies, SUPPORT]
        worth = worth / np.sqrt(words[replies].clip(max=_MOST_TOKENS) + _ADDED_TOKENS)
        order = np.argsort(-worth, kind="stable")
        if in_english:
            order = order[worth[order] >= settings.least_worth]
        return replies[order[: settings.most_replies + int(settings.most_share * len(replies))]]
