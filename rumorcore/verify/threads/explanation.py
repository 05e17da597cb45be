"""The weights that a model can show, tied back to posts and accounts."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.stats import rankdata

from rumorcore.core import Cascade
from rumorcore.models.checkpoints.model_cache import LoadedModel
from rumorcore.models.shared.network import View, share_ceiling
from rumorcore.models.threads.thread import accounts_of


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


def explain_cascade(member: LoadedModel, cascade: Cascade) -> dict[str, Weighting]:
    weights = member.weights_on(cascade)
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


def by_author(cascade: Cascade, weighting: Weighting) -> Weighting:
    """A view on posts as one on accounts, each with the weight of its heaviest post."""
    values: dict[str, float] = {}
    for post in cascade.posts:
        if post.user:
            values[post.user] = max(values.get(post.user, 0.0), weighting.values.get(post.id, 0.0))
    meaning = "An account's halo is that of its most influential reply."
    view = replace(weighting.view, on="account", meaning=meaning)
    return Weighting(view, values, weighting.ceiling)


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
