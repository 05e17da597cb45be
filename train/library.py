"""Fits the library's ranking and its threshold for "the same claim", and scores them.

The posts and checks are CheckThat! 2020's, task 2 (Shaar et al., 2020).
"""

import json
import lzma
import tempfile
from collections.abc import Sequence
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
    with lzma.open(load_settings().data / f"{name}.jsonl.xz") as lines:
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


def on_invented(library: Library, matcher: Matcher) -> dict[str, dict[str, float]]:
    """Model-written checks among the real ones. Nothing is fitted on them."""

    def scored(pairs: list[tuple[str | None, dict[str, Any]]]) -> dict[str, float]:
        queries = [(query_of(text), key_of(Item(**check))) for text, check in pairs if text]
        found = [
            matcher.matches(query, library.candidates(query, CANDIDATES)) for query, _ in queries
        ]
        return means(
            [outcome(matches, {key}) for matches, (_, key) in zip(found, queries, strict=True)]
        )

    rows = [json.loads(line) for line in INVENTED.read_text("utf-8").splitlines()]
    library.add([Item(**row) for row in rows], "invented")
    scores = {
        kind: scored([(row.get(kind), row) for row in rows])
        for kind in ("reworded", "negated", "renumbered", "other")
    }
    scores["translated"] = scored([(row["translation"]["claim"], row) for row in rows])
    translations = [row["translation"] for row in rows]
    library.remove(origin="invented")
    library.add([Item(**row) for row in translations], "translations")
    for kind in ("reworded", "negated"):
        scores[f"{kind}_in_translation"] = scored([(row[kind], row) for row in translations])
    return scores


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
        invented = on_invented(library, Matcher(bases, weights))
    folds = GroupKFold(5).split(posts, groups=[min(post.right) for post in posts])
    pooled = [
        row
        for train, test in folds
        for row in held_out([posts[at] for at in train], [posts[at] for at in test], bases)
    ]
    development = held_out(posts[:TRAINING_PART], posts[TRAINING_PART:], bases)
    scores = {"folds": means(pooled), "development": means(development)}
    write_result("library", {"checks": len(checks), "posts": scores, "invented": invented})


if __name__ == "__main__":
    main()
