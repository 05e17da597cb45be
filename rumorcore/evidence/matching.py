"""How near a past check is to a query, and whether it checks the same claim.

Search models know a subject, but not a claim from its negation. So a check is the same claim only
if it is close, its numbers agree, and an inference model that reads the two does not object.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from pydantic import BaseModel
from scipy.special import expit, softmax

from rumorcore.backends.bases import Bases
from rumorcore.backends.encoder import DEFAULT_ENCODER
from rumorcore.backends.pair_model import ENGLISH_BASE, MULTILINGUAL_BASE, Pair
from rumorcore.backends.reranker import DEFAULT_RERANKER
from rumorcore.core.text.language import language_unless
from rumorcore.core.text.words import stems_of
from rumorcore.evidence.items import Candidate, Item
from rumorcore.evidence.numbers import numbers_differ
from rumorcore.evidence.ratings import Meaning, plain_meaning

CANDIDATES = 6
WEIGHTS = Path(__file__).with_name("matching.json")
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


@dataclass(frozen=True)
class Match:
    item: Item
    passage: str
    """The part of the item that is nearest to the query."""
    score: float
    """Higher is nearer. It orders one query's matches."""
    related: bool
    """Near enough to be worth a look."""
    same_claim: bool
    bearing: Meaning | None
    """What the item's rating says of the query, where it says something plain."""


class Reading(NamedTuple):
    """What the inference model makes of a query and a checked claim."""

    agrees: bool = False
    query_implies: bool = False
    claim_implies: bool = False

    def bearing(self, rating: str | None) -> Meaning | None:
        """A true claim vouches only for what follows from it."""
        meaning = plain_meaning(rating)
        holds = self.claim_implies or (self.query_implies and meaning == "refutes")
        return meaning if self.agrees and holds else None


class Matcher:
    """Queries are as `query_of` gives them."""

    def __init__(self, bases: Bases, weights: Weights | None = None) -> None:
        self.bases = bases
        self._weights = weights

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        return self.bases.encoder(DEFAULT_ENCODER).encode(texts).vectors

    def nearest(self, query: str, items: Sequence[Item], most: int = CANDIDATES) -> list[Candidate]:
        """For items that are in no library. Of many passages, only those that share most words."""
        stems = stems_of(query)
        passages = [(item, passage) for item in items for passage in item.passages()]
        passages.sort(key=lambda pair: -len(stems & stems_of(pair[1])))
        if not (passages := passages[: most * _ENCODED_A_CANDIDATE]):
            return []
        vectors = self.encode([query, *(passage for _, passage in passages)])
        cosines = (vectors[1:] @ vectors[0]).tolist()
        found = [Candidate(*pair, cosine) for pair, cosine in zip(passages, cosines, strict=True)]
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

    def matches(self, query: str, candidates: Sequence[Candidate]) -> list[Match]:
        """The best first."""
        weights = self._weights or shipped_weights()
        features = self.features(query, candidates)
        scores, closeness = features @ weights.rank, weights.closeness_of(features)
        found = []
        for (item, passage, *_), score, close in zip(candidates, scores, closeness, strict=True):
            claim = item.claim if close >= weights.same else None
            reading = self.read(query, claim) if claim else Reading()
            related = bool(close >= weights.related)
            bearing = reading.bearing(item.rating)
            found.append(Match(item, passage, float(score), related, reading.agrees, bearing))
        return sorted(found, key=lambda match: -match.score)

    def read(self, query: str, claim: str) -> Reading:
        """A post says more than its claim, so it need only not contradict it.

        A short query, or one in the claim's own words, must imply it or follow from it. So must
        one in another language, where closeness means little.
        """
        if numbers_differ(query, claim):
            return Reading()
        foreign = language_unless(["en"], query) or language_unless(["en"], claim)
        stems = stems_of(query)
        restated = len(stems & stems_of(claim)) >= _RESTATED_SHARE * len(stems)
        strict = bool(foreign) or restated or len(stems) <= _SHORT_WORDS
        pairs = [Pair((query,), claim), Pair((claim,), query)][: 2 if strict else 1]
        model = self.bases.pair_model(MULTILINGUAL_BASE if foreign else ENGLISH_BASE)
        chances = softmax([states.logits for states in model.read(pairs)], axis=1)
        implies = (chances[:, 0] > 0.5).tolist()
        agrees = chances[:, 1].max() < 0.5 and (any(implies) or not strict)
        return Reading(bool(agrees), *implies)
