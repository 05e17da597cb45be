"""Chooses how many denials make a dispute, and measures that on each corpus left out."""

import random
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import product
from typing import NamedTuple

from rumorcore.core import Cascade
from rumorcore.core.fields import CASCADE_LABELS
from rumorcore.models.checkpoints.config import DisputeRule
from rumorcore.training.labelled_replies import story_of
from rumorcore.verify.threads.replies import replies_of
from train.common import corpus, examples_of, provenance, write_result
from train.shipping import ship_ensemble
from train.stance_reader.data import CORPORA
from train.stance_reader.fit import fit

MOST_TRUE = 0.15
MOST_THREADS = 700
"""Of each corpus, drawn at random: reading closely is slow."""
# In each, three deniers among twelve accounts are a dispute.
CANDIDATES = [
    DisputeRule(fewest_deniers=deniers, least_share=share)
    for deniers, share in product((3, 2), (0.25, 0.2, 0.15, 0.1, 0.05))
]


class Counted(NamedTuple):
    deniers: int
    repliers: int
    label: str


def counted(name: str) -> list[Counted]:
    """By a reader that has seen no story of this corpus."""
    threads = [case for case in corpus(name).cases if isinstance(case, Cascade)]
    reader = fit(set(map(story_of, threads)))
    threads = random.Random(0).sample(threads, min(len(threads), MOST_THREADS))
    disputes = (
        replies_of(*pair, CANDIDATES[0]).dispute
        for pair in zip(threads, reader.read(threads), strict=True)
    )
    return [
        Counted(dispute.deniers, dispute.repliers, str(thread.label))
        for thread, dispute in zip(threads, disputes, strict=True)
    ]


def labels_of(rule: DisputeRule, threads: Iterable[Counted], disputed: bool) -> dict[str, int]:
    found = Counter(t.label for t in threads if rule.holds(t.deniers, t.repliers) == disputed)
    return {label: found[label] for label in CASCADE_LABELS}


def outcome(rule: DisputeRule, threads: Sequence[Counted]) -> dict[str, float]:
    disputed, others = (labels_of(rule, threads, side) for side in (True, False))
    count = sum(disputed.values())
    return {
        "threads": len(threads),
        "disputed": count,
        "true_share": round(disputed["true"] / max(count, 1), 4),
        "false_share": round(disputed["false"] / max(count, 1), 4),
        "false_caught": round(disputed["false"] / (disputed["false"] + others["false"]), 4),
        "true_in_all": round((disputed["true"] + others["true"]) / len(threads), 4),
        "false_in_all": round((disputed["false"] + others["false"]) / len(threads), 4),
    }


def choose(corpora: Sequence[Sequence[Counted]]) -> DisputeRule:
    """Of the rules that keep true threads under the limit in each corpus, the one that catches
    most false ones. If there is none, the one that comes closest to the limit."""

    def rank(rule: DisputeRule) -> tuple[float, float]:
        outcomes = [outcome(rule, threads) for threads in corpora]
        excess = max(0, *(found["true_share"] - MOST_TRUE for found in outcomes))
        return excess, -sum(found["false_caught"] for found in outcomes)

    return min(CANDIDATES, key=rank)


def main() -> None:
    corpora = {name: counted(name) for name in CORPORA}
    rule = choose(list(corpora.values()))
    every = [thread for threads in corpora.values() for thread in threads]
    record = {
        "disputed": labels_of(rule, every, True),
        "undisputed": labels_of(rule, every, False),
    }
    ship_ensemble(dispute=rule.model_copy(update=record))
    chosen_elsewhere = {}
    for name, threads in corpora.items():
        other = choose([rest for key, rest in corpora.items() if key != name])
        chosen_elsewhere[name] = other.model_dump(exclude_unset=True) | outcome(other, threads)
    result = {
        "rule": rule.model_dump(exclude_unset=True),
        "left_out": {name: outcome(rule, threads) for name, threads in corpora.items()},
        "chosen_on_the_others": chosen_elsewhere,
    }
    write_result("dispute", result | provenance(examples_of(*CORPORA)))


if __name__ == "__main__":
    main()
