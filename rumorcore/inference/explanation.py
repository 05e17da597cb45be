"""The weights that a model can show, tied back to posts, accounts and words."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.stats import rankdata

from rumorcore.features.claim_featurizer import excerpts_of
from rumorcore.features.thread import accounts_of
from rumorcore.features.words import words_of
from rumorcore.inference.shelf import Member
from rumorcore.models.base import View, Weights
from rumorcore.schema import Cascade, Case, Claim

_FULL_AT_TIMES_EVEN = 4


@dataclass(frozen=True)
class Weighting:
    """One view of a cascade under one model."""

    view: View
    values: dict[Any, float]
    """By post id or user id; for ties, by (attending user, attended user)."""
    ceiling: float
    """The value that a picture draws at full strength. It never depends on the values."""

    def strength(self, key: Any) -> float:
        return min(self.values.get(key, 0.0) / self.ceiling, 1.0)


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


def share_ceiling(count: int) -> float:
    """Shares are drawn against an even split, so that uniform weights look uniform."""
    return min(1.0, _FULL_AT_TIMES_EVEN / max(count, 1))


def _weights(member: Member, case: Case) -> dict[str, Weights]:
    featurizer = member.checkpoint.featurizer
    return member.network.run(featurizer.collate(featurizer([case], member.encoder))).weights


def explain_cascade(member: Member, cascade: Cascade) -> dict[str, Weighting]:
    weights = _weights(member, cascade)
    posts = [post.id for post in cascade.posts]
    accounts = [account.id for account in accounts_of(cascade)]
    found = {}
    for view in member.network.shows:
        if view.key not in weights:
            continue
        values, ceiling, pairs = weights[view.key]
        keys: list[Any] = accounts if view.on == "account" else posts
        if pairs is not None:
            keys = [(accounts[to], accounts[of]) for of, to in pairs.T.tolist()]
        by_key = dict(zip(keys, values.tolist(), strict=True))
        if view.on == "reply":
            del by_key[cascade.source.id]
        found[view.key] = Weighting(
            view, by_key, share_ceiling(len(keys)) if view.is_share else ceiling
        )
    return found


def on_posts(views: Mapping[str, Weighting]) -> Weighting | None:
    """A model's first view that gives each reply a weight."""
    return next((own for own in views.values() if own.view.on in ("post", "reply")), None)


def explain_claim(member: Member, claim: Claim) -> list[ExcerptAttention]:
    weights = _weights(member, claim)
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


def disagreements(
    cascade: Cascade, weightings: Mapping[str, Weighting]
) -> list[tuple[str, dict[str, float]]]:
    """Replies, from the one that the models rank most differently, with each model's rank of it.

    Ranks run from 0 to 1, because the models' weights are on different scales.
    """
    replies = [post.id for post in cascade.posts[1:] if not post.missing]
    if len(replies) < 2 or len(weightings) < 2:
        return []
    values = [[own.values[reply] for reply in replies] for own in weightings.values()]
    ranks = (rankdata(np.round(values, 6), axis=1) - 1) / (len(replies) - 1)
    return [
        (replies[at], dict(zip(weightings, ranks[:, at].tolist(), strict=True)))
        for at in np.argsort(-ranks.std(axis=0), kind="stable")
    ]
