"""Where a model looked in a claim's evidence."""

from dataclasses import dataclass

from rumorcore.core import Claim
from rumorcore.core.text.words import words_of
from rumorcore.models.checkpoints.model_cache import LoadedModel
from rumorcore.models.get.featurizer import excerpts_of
from rumorcore.models.shared.network import share_ceiling


@dataclass(frozen=True)
class WordAttention:
    form: str
    start: int
    end: int
    """Its place in the passage's text."""
    weight: float
    """The share of attention on this word, wherever it occurs in the excerpt."""
    kept: bool


@dataclass(frozen=True)
class ExcerptAttention:
    """A stretch of one passage that the model read."""

    passage: int
    weight: float
    words: list[WordAttention]

    @property
    def ceiling(self) -> float:
        return share_ceiling(len({word.form for word in self.words if word.kept}))


def explain_claim(member: LoadedModel, claim: Claim) -> list[ExcerptAttention]:
    weights = member.weights_on(claim)
    nodes = zip(weights["words"].values.tolist(), weights["kept"].values.tolist(), strict=True)
    found = []
    for excerpt, share in zip(excerpts_of(claim), weights["passages"].values.tolist(), strict=True):
        by_form = {form: next(nodes) for form in dict.fromkeys(excerpt.forms or [""])}
        words = words_of(claim.evidence[excerpt.passage].text)[excerpt.first_word :]
        attended = [
            WordAttention(*word, weight=by_form[word.form][0], kept=by_form[word.form][1] > 0.5)
            for word in words[: len(excerpt.forms)]
        ]
        found.append(ExcerptAttention(excerpt.passage, share, attended))
    return found
