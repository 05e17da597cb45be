"""How near a past check is to a query, and whether it checks the same claim.

Search models know a subject, but not a claim from its negation. So a check is the same claim only
if it is close, its numbers agree, and an inference model that reads the two does not object.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import compress
from pathlib import Path
from typing import NamedTuple

import numpy as np
from pydantic import BaseModel
from scipy.special import expit, softmax

from rumorcore.backends.bases import Bases
from rumorcore.backends.encoder import DEFAULT_ENCODER, MULTILINGUAL_ENCODER
from rumorcore.backends.pair_model import ENGLISH_BASE, MULTILINGUAL_BASE, Pair
from rumorcore.backends.reranker import DEFAULT_RERANKER
from rumorcore.backends.transformer import Pretrained
from rumorcore.core.text.words import stems_of
from rumorcore.evidence.items import Candidate, Item
from rumorcore.evidence.numbers import numbers_differ
from rumorcore.evidence.ratings import Meaning, plain_meaning
from rumorcore.evidence.wording import is_english

CANDIDATES = 6
WEIGHTS = Path(__file__).with_name("matching.json")
MULTILINGUAL_THRESHOLDS = WEIGHTS.with_name("multilingual.json")
_SHORT_WORDS = 8
_RESTATED_SHARE = 0.6
_ENCODED_A_CANDIDATE = 10


class Weights(BaseModel):
    """Fitted by `python -m train.library`, over the columns of `Matcher.features`."""

    rank: list[float]
    closeness: list[float]
    """Without BM25, so that a match does not depend on what else the library holds."""
    intercept: float
    same: float
    related: float

    def closeness_of(self, features: np.ndarray) -> np.ndarray:
        return expit(features[:, :-1] @ self.closeness + self.intercept)


@cache
def shipped_weights() -> Weights:
    return Weights.model_validate_json(WEIGHTS.read_bytes())


class Thresholds(BaseModel):
    """On the multilingual encoder's cosine. Fitted by `python -m train.translations`."""

    check: float
    article: float


@cache
def shipped_thresholds() -> Thresholds:
    return Thresholds.model_validate_json(MULTILINGUAL_THRESHOLDS.read_bytes())


def encoder_for(both_english: bool) -> Pretrained:
    return DEFAULT_ENCODER if both_english else MULTILINGUAL_ENCODER


@dataclass(frozen=True)
class Match:
    item: Item
    passage: str
    """The part of the item that is nearest to the query."""
    score: float
    """Higher is nearer. It orders one query's matches."""
    related: bool
    """Near enough to be worth a look."""
    overlaps: bool
    """It checks the query, a part of it, or more than it."""
    same_claim: bool
    """It overlaps, and is not a plain rating of only a part or of more."""
    bearing: Meaning | None
    """What the item's rating says of the query, where it is plain and trusted."""


class Reading(NamedTuple):
    """What the inference model makes of a query and a checked claim."""

    agrees: bool = False
    query_implies: bool = False
    claim_implies: bool | None = None
    """None where it was not asked."""

    def bearing(self, rating: str | None) -> Meaning | None:
        """A true claim vouches for what follows from it. A false one refutes what implies it."""
        meaning = plain_meaning(rating)
        holds = self.query_implies if meaning == "refutes" else self.claim_implies
        return meaning if self.agrees and holds else None


class Matcher:
    """Queries are as `query_of` gives them."""

    def __init__(
        self, bases: Bases, weights: Weights | None = None, thresholds: Thresholds | None = None
    ) -> None:
        self.bases = bases
        self._weights = weights or shipped_weights()
        self._thresholds = thresholds or shipped_thresholds()

    def encode(self, texts: Sequence[str], encoder: Pretrained) -> np.ndarray:
        return self.bases.encoder(encoder).encode(texts).vectors

    def nearest(self, query: str, items: Sequence[Item], most: int = CANDIDATES) -> list[Candidate]:
        """For items that are in no library. Of many passages, only those that share most words."""
        stems = stems_of(query)
        passages = [(item, passage) for item in items for passage in item.passages()]
        passages.sort(key=lambda pair: -len(stems & stems_of(pair[1])))
        by_encoder: dict[Pretrained, list[tuple[Item, str]]] = {}
        for pair in passages[: most * _ENCODED_A_CANDIDATE]:
            encoder = encoder_for(is_english(query) and is_english(pair[1]))
            by_encoder.setdefault(encoder, []).append(pair)
        found = []
        for encoder, pairs in by_encoder.items():
            vectors = self.encode([query, *(passage for _, passage in pairs)], encoder)
            cosines = (vectors[1:] @ vectors[0]).tolist()
            found += [Candidate(*pair, cosine) for pair, cosine in zip(pairs, cosines, strict=True)]
        return sorted(found, key=lambda candidate: -candidate.cosine)[:most]

    def features(self, query: str, candidates: Sequence[Candidate]) -> np.ndarray:
        """[candidates, 5]: cosine, reranker's logit, each side's share of shared words, BM25."""
        reranker, ours = self.bases.reranker(DEFAULT_RERANKER), stems_of(query)
        logits = reranker.score([(query, candidate.passage) for candidate in candidates])
        rows = []
        for candidate, logit in zip(candidates, logits, strict=True):
            theirs = stems_of(candidate.passage)
            shares = [len(ours & theirs) / max(len(stems), 1) for stems in (ours, theirs)]
            rows.append([candidate.cosine, logit, *shares, candidate.bm25])
        return np.array(rows).reshape(-1, 5)

    def matches(
        self, query: str, candidates: Sequence[Candidate], trusted: Collection[str] = ()
    ) -> list[Match]:
        """The best first. `trusted` names the sites whose own ratings count."""
        english = [is_english(query) and is_english(own.passage) for own in candidates]
        features = self.features(query, list(compress(candidates, english)))
        weights, found = self._weights, []
        ranked = zip(features @ weights.rank, weights.closeness_of(features), strict=True)
        for own, in_english in zip(candidates, english, strict=True):
            item = own.item
            if in_english:
                score, close = map(float, next(ranked))
                related, is_close = close >= weights.related, close >= weights.same
            else:  # where the reranker and shared words say nothing
                least = self._thresholds.check if item.claim else self._thresholds.article
                score, related = own.cosine, own.cosine >= least
                is_close = related
            reading = self.read(query, item.claim) if item.claim and is_close else Reading()
            bearing = reading.bearing(item.rating)
            one_way = not bearing and reading.claim_implies is not None
            same = reading.agrees and not (one_way and plain_meaning(item.rating))
            counted = bearing if item.is_trusted(trusted) else None
            found.append(Match(item, own.passage, score, related, reading.agrees, same, counted))
        # The two kinds of score compare only roughly, so a far foreign item displaces nothing.
        ranks = [(own.related or english[at], own.score) for at, own in enumerate(found)]
        return [found[at] for at in sorted(range(len(found)), key=ranks.__getitem__, reverse=True)]

    def read(self, query: str, claim: str) -> Reading:
        """A post says more than its claim, so it need only not contradict it.

        A short query, or one in the claim's own words, must imply it or follow from it. So must
        one in another language, where closeness means little.
        """
        if numbers_differ(query, claim):
            return Reading()
        foreign = not (is_english(query) and is_english(claim))
        stems = stems_of(query)
        restated = len(stems & stems_of(claim)) >= _RESTATED_SHARE * len(stems)
        strict = foreign or restated or len(stems) <= _SHORT_WORDS
        pairs = [Pair((query,), claim), Pair((claim,), query)][: 2 if strict else 1]
        model = self.bases.pair_model(MULTILINGUAL_BASE if foreign else ENGLISH_BASE)
        chances = softmax([states.logits for states in model.read(pairs)], axis=1)
        implies = (chances[:, 0] > 0.5).tolist()
        agrees = chances[:, 1].max() < 0.5 and (any(implies) or not strict)
        return Reading(bool(agrees), *implies)
