"""How well the stance reader reads a collection, judged on a sample that people label blind."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, get_args

import numpy as np

from rumorcore.core import Post
from rumorcore.core.identity import digest
from rumorcore.core.prediction import Replies
from rumorcore.core.review import Stance
from rumorcore.stories.threads import Thread

STANCES: tuple[str, ...] = get_args(Stance)
Labels = Mapping[str, Mapping[str, str]]
"""By coder, and then by a reply's key: its stance."""

_DRAWS = 4_000


@dataclass(frozen=True)
class Reply:
    key: str
    """Its id by content, under which labels are stored."""
    thread: Thread
    post: Post
    read: str
    """The model's stance, before any correction."""


class Estimate(NamedTuple):
    """A share, with its 95% interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Audit:
    replies: int
    labelled: int
    precision: dict[str, Estimate | None]
    """By stance. None where the model never read it."""
    recall: dict[str, Estimate | None]
    """None where no coder met it."""
    read_as_denials: float
    denials: Estimate
    """The share of all replies that the coders would call denials."""


def replies_in(threads: Iterable[Thread], read: Mapping[str, Replies]) -> list[Reply]:
    """Every reply with words to read, once. `read` goes by thread name."""
    replies = {}
    for thread in threads:
        for post in thread.replies:
            if post.full_text.strip():
                own, key = read[thread.name], digest(thread.key, post.id, post.parent, post.key)
                stance = own.corrected_stances.get(post.id) or own.stances[post.id]
                replies[key] = Reply(key, thread, post, stance)
    return list(replies.values())


def sample_of(replies: Iterable[Reply], size: int) -> list[Reply]:
    """A sample stratified by the model's stance, in an order that does not give that away.

    Keys serve as random numbers, so every coder gets the same sample, and a larger one holds every
    smaller one. A stratum's part grows with the root of its size, and twice as fast for denials.
    """
    strata = defaultdict(list)
    for reply in sorted(replies, key=lambda reply: reply.key):
        strata[reply.read].append(reply)
    turns = [
        (rank / math.sqrt(len(stratum)) / (2 if stance == "deny" else 1), reply.key, reply)
        for stance, stratum in strata.items()
        for rank, reply in enumerate(stratum)
    ]
    return sorted((reply for *_, reply in sorted(turns)[:size]), key=lambda own: digest(own.key))


def audit_of(replies: Sequence[Reply], sample: Iterable[Reply], labels: Labels) -> Audit | None:
    """None until each stratum has a label. Coders who disagree on a reply share its one vote.

    An interval comes from simulating the unlabelled rest of each stratum under Jeffreys' prior.
    """
    sizes = Counter(reply.read for reply in replies)
    votes = {stance: np.zeros(len(STANCES)) for stance in STANCES if sizes[stance]}
    for reply in sample:
        given = stances_given(reply, labels)
        for stance in given:
            votes[reply.read][STANCES.index(stance)] += 1 / len(given)
    if not votes or not all(row.any() for row in votes.values()):
        return None
    strata, counts = list(votes), np.array(list(votes.values()))  # [read, true]
    size = np.array([[sizes[stance]] for stance in strata])
    seen = counts.sum(1, keepdims=True).round().astype(int)
    chance = np.random.default_rng(0)
    shares = chance.beta(counts + 0.5, seen - counts + 0.5, (_DRAWS, *counts.shape))
    # The estimate comes first, then the simulations.
    totals = np.vstack([[counts / seen * size], counts + chance.binomial(size - seen, shares)])

    def right(stance: str) -> np.ndarray:
        if stance not in strata:
            return np.zeros(len(totals))
        return totals[:, strata.index(stance), STANCES.index(stance)]

    true = dict(zip(STANCES, totals.sum(1).T, strict=True))
    return Audit(
        replies=len(replies),
        labelled=int(seen.sum()),
        precision={
            own: _estimate(right(own) / sizes[own]) if sizes[own] else None for own in STANCES
        },
        recall={
            own: _estimate(right(own) / true[own]) if true[own][0] else None for own in STANCES
        },
        read_as_denials=sizes["deny"] / len(replies),
        denials=_estimate(true["deny"] / len(replies)),
    )


def _estimate(values: np.ndarray) -> Estimate:
    value, (low, high) = values[0], np.quantile(values[1:], [0.025, 0.975])
    return Estimate(float(value), float(min(low, value)), float(max(high, value)))


def stances_given(reply: Reply, labels: Labels) -> list[str]:
    return [own[reply.key] for own in labels.values() if reply.key in own]


def krippendorff_alpha(units: Iterable[Sequence[str]]) -> float | None:
    """Agreement beyond chance on nominal labels, given each unit's labels.

    None where it is undefined: no unit has two labels, or all the labels are the same.
    """
    paired = [Counter(unit) for unit in units if len(unit) > 1]

    def disagreement(counts: Counter[str]) -> float:
        total = counts.total()
        return (total**2 - sum(count**2 for count in counts.values())) / (total - 1)

    expected = disagreement(sum(paired, Counter())) if paired else 0
    return 1 - sum(map(disagreement, paired)) / expected if expected else None
