"""Fits the library's ranking and its threshold for "the same claim", and scores them.

The posts and checks are CheckThat! 2020's, task 2 (Shaar et al., 2020).
"""

import json
import lzma
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold

from rumorcore.backends.bases import Bases
from rumorcore.backends.cache import DiskCache
from rumorcore.core.settings import load_settings
from rumorcore.core.text.words import forms_of
from rumorcore.evidence.items import Candidate, Item
from rumorcore.evidence.library import Library
from rumorcore.evidence.matching import CANDIDATES, WEIGHTS, Match, Matcher, Weights
from rumorcore.evidence.wording import query_of
from train.common import write_result

INVENTED = Path(__file__).parent / "data" / "invented-checks.jsonl"
FALSE_ALARMS = 0.06
"""The share of training posts that may be told of a check when theirs has been removed."""
RELATED_KEPT = 0.97
TRAINING_PART = 800


class Post(NamedTuple):
    query: str
    right: set[str]
    """Its checks, as `key_of` gives them."""
    candidates: list[Candidate]
    others: list[Candidate]
    """What the library would offer if it lacked those checks."""
    features: np.ndarray
    other_features: np.ndarray

    @property
    def is_right(self) -> np.ndarray:
        return np.array([key_of(found.item) in self.right for found in self.candidates])


def rows_of(name: str) -> list[dict[str, Any]]:
    plain = load_settings().data / f"{name}.jsonl"
    with plain.open("rb") if plain.exists() else lzma.open(f"{plain}.xz") as lines:
        return [json.loads(line) for line in lines]


def key_of(item: Item) -> str:
    """Checks that differ only in punctuation count as one."""
    return "".join(forms_of(item.claim or ""))


def searched(library: Library, text: str, right: set[str]) -> Post:
    query = query_of(text)
    found = library.candidates(query, CANDIDATES + 2 * len(right))
    others = [candidate for candidate in found if key_of(candidate.item) not in right][:CANDIDATES]
    features = (library.matcher.features(query, some) for some in (found[:CANDIDATES], others))
    return Post(query, right, found[:CANDIDATES], others, *features)


def fit(posts: Sequence[Post], matcher: Matcher) -> Weights:
    # Ranking learns from the differences between a post's right and wrong candidates.
    gaps = np.array(
        [
            right - wrong
            for post in posts
            for right in post.features[post.is_right]
            for wrong in post.features[~post.is_right]
        ]
    )
    ranking = LogisticRegression(C=10, fit_intercept=False, max_iter=1_000)
    ranking.fit(np.vstack([gaps, -gaps]), np.repeat([1, 0], len(gaps)))
    features = np.vstack([post.features for post in posts])
    is_right = np.concatenate([post.is_right for post in posts])
    pairwise = LogisticRegression(C=10, max_iter=1_000).fit(features[:, :-1], is_right)
    weights = Weights(
        rank=(ranking.coef_[0] / ranking.coef_[0, 0]).round(5).tolist(),
        closeness=pairwise.coef_[0].round(4).tolist(),
        intercept=round(pairwise.intercept_[0], 4),
        same=1,
        related=0,
    )
    related = np.quantile(weights.closeness_of(features[is_right]), 1 - RELATED_KEPT)
    same = same_threshold(posts, weights, matcher)
    return weights.model_copy(update={"same": round(same, 4), "related": round(float(related), 4)})


def same_threshold(posts: Sequence[Post], weights: Weights, matcher: Matcher) -> float:
    """The lowest at which the false alarms stay within their share."""
    wrong = [
        (closeness, post.query, candidate.item.claim or "")
        for post in posts
        for candidate, closeness in zip(
            post.others, weights.closeness_of(post.other_features).tolist(), strict=True
        )
    ]
    alarmed: set[str] = set()
    for closeness, query, claim in sorted(wrong, reverse=True):
        if query not in alarmed and matcher.read(query, claim).agrees:
            alarmed.add(query)
        if len(alarmed) > FALSE_ALARMS * len(posts):
            return closeness + 1e-4
    return 0.0


def outcome(matches: list[Match], right: set[str]) -> dict[str, float]:
    hits = [key_of(match.item) in right for match in matches[:5]]
    return {
        "reciprocal_rank": 1 / (1 + hits.index(True)) if any(hits) else 0.0,
        "same_claim": any(match.same_claim for match in matches[:5]),
        "right_same_claim": any(m.same_claim for m, hit in zip(matches, hits, strict=False) if hit),
        "right_related": any(m.related for m, hit in zip(matches, hits, strict=False) if hit),
    }


def held_out(train: Sequence[Post], test: Sequence[Post], bases: Bases) -> list[dict[str, float]]:
    matcher = Matcher(bases, fit(train, Matcher(bases)))
    return [
        outcome(matcher.matches(post.query, post.candidates), post.right)
        | {"false_alarm": outcome(matcher.matches(post.query, post.others), set())["same_claim"]}
        for post in test
    ]


def means(outcomes: list[dict[str, float]]) -> dict[str, float]:
    shares = {key: round(float(np.mean([row[key] for row in outcomes])), 3) for key in outcomes[0]}
    return {"queries": len(outcomes), **shares}


def invented() -> list[dict[str, Any]]:
    """Model-written checks, with rewordings and translations. Nothing is fitted on them."""
    return [json.loads(line) for line in INVENTED.read_text("utf-8").splitlines()]


def scored(
    library: Library, matcher: Matcher, pairs: Iterable[tuple[str | None, dict[str, Any]]]
) -> dict[str, float]:
    """Each pair is a query, or None to skip it, and the check that it is about."""
    outcomes = []
    for text, check in pairs:
        if query := query_of(text or ""):
            matches = matcher.matches(query, library.candidates(query, CANDIDATES))
            outcomes.append(outcome(matches, {key_of(Item(**check))}))
    return means(outcomes)


def main() -> None:
    bases = Bases(cache=DiskCache())
    checks = {row["id"]: Item(**row) for row in rows_of("snopes-checks")}
    with tempfile.TemporaryDirectory() as folder:
        library = Library(Path(folder, "library.sqlite"), bases)
        library.add(checks.values(), "snopes")
        posts = [
            searched(library, row["claim"], {key_of(checks[check]) for check in row["matches"]})
            for row in rows_of("snopes-posts")
        ]
        weights = fit(posts, library.matcher)
        WEIGHTS.write_text(weights.model_dump_json(indent=1) + "\n", "utf-8")
        library.add([Item(**row) for row in invented()], "invented")
        wordings = {
            kind: scored(library, Matcher(bases, weights), ((r.get(kind), r) for r in invented()))
            for kind in ("reworded", "negated", "renumbered", "other")
        }
    folds = GroupKFold(5).split(posts, groups=[min(post.right) for post in posts])
    pooled = [
        row
        for train, test in folds
        for row in held_out([posts[at] for at in train], [posts[at] for at in test], bases)
    ]
    development = held_out(posts[:TRAINING_PART], posts[TRAINING_PART:], bases)
    scores = {"folds": means(pooled), "development": means(development)}
    write_result("library", {"checks": len(checks), "posts": scores, "invented": wordings})


if __name__ == "__main__":
    main()
