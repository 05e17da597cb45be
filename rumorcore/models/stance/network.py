"""The stance reader: a quick pass over every reply, then a close reading of those that need one.

The close reading is a small head on the states of a frozen inference model, which reads a reply
against "That story is true." English has one base and head, and all other languages share another.
"""

import numpy as np
from pydantic import NonNegativeFloat, NonNegativeInt, PositiveInt
from torch import Tensor, nn

from rumorcore.backends.pair_model import ENGLISH_BASE, MULTILINGUAL_BASE
from rumorcore.backends.transformer import Pretrained
from rumorcore.models.shared.featurizer import RecipeTable
from rumorcore.models.shared.network import Network, Output, Shape
from rumorcore.models.stance.linear_head import STANCES
from rumorcore.models.stance.reply_batch import QuickReading, ReplyBatch, ReplyFeaturizer

_SUPPORT, _DENY = STANCES.index("support"), STANCES.index("deny")


class StanceReaderSettings(RecipeTable):
    english_base: Pretrained = ENGLISH_BASE
    multilingual_base: Pretrained = MULTILINGUAL_BASE
    width: PositiveInt = 64
    support_worth: NonNegativeFloat = 0.3
    """What finding a supporting reply is worth, where finding a denial is worth 1."""
    least_worth: NonNegativeFloat = 0.067
    """Set by the time that it allows: about a quarter of English tweets reach it."""
    most_replies: NonNegativeInt = 25
    most_share: NonNegativeFloat = 0.2
    """A thread has at most `most_replies`, and this share of its replies, read closely."""


class StanceReader(Network):
    title = "Stance reader"
    summary = "Reads whether each reply supports, denies, queries or only comments on the source."
    paper = "Heads on the frozen states of DeBERTaV3 (He, Gao and Chen, ICLR 2023)"
    reads = "cascade"
    gives = "stances"
    featurizer_type = ReplyFeaturizer
    settings_type = StanceReaderSettings

    def __init__(self, shape: Shape, settings: StanceReaderSettings) -> None:
        super().__init__(shape, settings)
        self.english, self.multilingual = (
            nn.Sequential(
                nn.Linear(shape.sizes["features"], settings.width),
                nn.GELU(),
                nn.Linear(settings.width, len(shape.labels)),
            )
            for _ in range(2)
        )

    def forward(self, data: ReplyBatch, topic: Tensor | None = None) -> Output:
        return Output((self.english if data.in_english else self.multilingual)(data.features))

    def base(self, in_english: bool) -> Pretrained:
        return self.settings.english_base if in_english else self.settings.multilingual_base

    def worth_reading(self, quick: QuickReading, in_english: bool) -> np.ndarray:
        """The positions of the replies to read closely: the likeliest to take a side.

        A long reply costs more, and so needs a better chance. The quick pass knows little of other
        languages, so there it only sets the order.
        """
        settings, replies = self.settings, np.flatnonzero(quick.tokens)
        chances = quick.probabilities[replies]
        worth = chances[:, _DENY] + settings.support_worth * chances[:, _SUPPORT]
        worth = worth / np.sqrt(quick.tokens[replies])
        order = np.argsort(-worth, kind="stable")
        if in_english:
            order = order[worth[order] >= settings.least_worth]
        return replies[order[: settings.most_replies + int(settings.most_share * len(replies))]]
