"""Chooses how much denial makes a dispute, and measures that on each corpus left out."""

import random
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from statistics import mean
from typing import NamedTuple

import numpy as np

from rumorcore.core import Cascade
from rumorcore.core.fields import CASCADE_LABELS
from rumorcore.models.checkpoints.config import DisputeRule
from rumorcore.models.stance import DENY
from rumorcore.training.provenance import versions
from rumorcore.verify.threads.replies import account_of
from train.common import write_result
from train.corpora import ENGLISH, WEIBO, sampled
from train.shipping import ship_ensemble
from train.stance_reader import data
from train.stance_reader.fit import fit
from train.stance_reader.measure import held_out

FALSE_CAUGHT, DEBUNKED_CAUGHT, MOST_TRUE, MOST_UNDEBUNKED = 0.25, 0.8, 0.12, 0.1
MOST_THREADS = {"pheme": 500, "twitter-threads": 500, "covid-threads": 300, WEIBO: 100}
"""Drawn at random, because reading closely is slow."""
# The sampled threads are cut short, so they cannot show that a lower share would dispute any long
# thread on its misread replies alone.
CANDIDATES = [
    DisputeRule(least_weight=weight / 10, least_share=share / 100)
    for weight, share in product(range(0, 21, 2), range(7, 21))
]


class Counted(NamedTuple):
    denials: list[float]
    repliers: int
    label: str


def count(thread: Cascade, probabilities: np.ndarray, label: str) -> Counted:
    surest: dict[tuple[str, str], float] = {}
    for post, row in zip(thread.posts[1:], probabilities[1:], strict=True):
        if not post.missing:
            denial = float(row[DENY]) * (row.argmax() == DENY)
            surest[account_of(post)] = max(surest.get(account_of(post), 0), denial)
    return Counted([chance for chance in surest.values() if chance], len(surest), label)


def left_out(name: str) -> list[Counted]:
    """By a reader that has seen no story of this corpus."""
    threads = [case for case in sampled(name).cases if isinstance(case, Cascade)]
    reader = fit(data.stories_of(name))
    threads = random.Random(0).sample(threads, MOST_THREADS[name])
    return [
        count(t, own, str(t.label)) for t, own in zip(threads, reader.read(threads), strict=True)
    ]


def invented(rows: Iterable[data.Row]) -> list[Counted]:
    """Model-written English threads, each labelled by whether its replies debunk it."""
    flags = {row["id"]: row.get("debunked") for row in rows if row["language"] == "en"}
    return [
        count(own.thread.cascade, own.probabilities, "debunked" if flags[key] else "other")
        for own in held_out()
        if flags.get(key := own.thread.cascade.id) is not None
    ]


def labels_of(rule: DisputeRule, threads: Iterable[Counted], disputed: bool) -> Counter[str]:
    return Counter(t.label for t in threads if rule.holds(t.denials, t.repliers) == disputed)


def outcome(rule: DisputeRule, threads: Sequence[Counted]) -> dict[str, float]:
    disputed, every = labels_of(rule, threads, True), Counter(t.label for t in threads)
    found: dict[str, float] = {"threads": len(threads), "disputed": disputed.total()}
    for label in sorted({"true", "false", *every} - {"unverified"}):
        found[f"{label}_share"] = round(disputed[label] / max(disputed.total(), 1), 4)
        found[f"{label}_caught"] = round(disputed[label] / max(every[label], 1), 4)
        found[f"{label}_in_all"] = round(every[label] / len(threads), 4)
    return found


def choose(corpora: Iterable[Sequence[Counted]], written: Sequence[Counted]) -> DisputeRule:
    """The rule that falls least short of four aims. A wrong dispute counts double."""
    corpora = list(corpora)

    def rank(rule: DisputeRule) -> float:
        real, told = [outcome(rule, threads) for threads in corpora], outcome(rule, written)
        shortfalls = (
            FALSE_CAUGHT - mean(found["false_caught"] for found in real),
            DEBUNKED_CAUGHT - told["debunked_caught"],
            2 * (mean(found["true_share"] for found in real) - MOST_TRUE),
            2 * (told["other_caught"] - MOST_UNDEBUNKED),
        )
        return sum(max(0, shortfall) for shortfall in shortfalls)

    return min(CANDIDATES, key=rank)


def ship(corpora: Mapping[str, Sequence[Counted]]) -> None:
    written = invented(data.written())
    rule = choose((corpora[name] for name in ENGLISH), written)
    tweets = [thread for name in ENGLISH for thread in corpora[name]]
    record = {
        key: {label: labels_of(rule, tweets, side)[label] for label in CASCADE_LABELS}
        for key, side in (("disputed", True), ("undisputed", False))
    }
    # On Weibo, non-rumors are disputed as often as false threads, so the rule is for English.
    ship_ensemble(dispute=rule.model_copy(update=record))
    others = {name: [corpora[key] for key in ENGLISH if key != name] for name in corpora}
    result = {
        "rule": rule.model_dump(include={"fewest_deniers", "least_weight", "least_share"}),
        "left_out": {
            name: outcome(choose(others[name], written), corpora[name]) for name in corpora
        },
        "written": outcome(rule, written),
        "kept_out": outcome(rule, invented(data.kept_out())),
    }
    write_result("dispute", result | {"versions": versions()})


def main() -> None:
    ship({name: left_out(name) for name in MOST_THREADS})


if __name__ == "__main__":
    main()
