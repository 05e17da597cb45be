"""Which pairs of accounts meet more often than they would with the times shuffled.

Two accounts meet when they share an item within the window. The chance of that is what shuffling
the times among the item's own posts would give, so meeting in a viral burst counts for nothing.
An item that is mostly shared by accounts which keep meeting cannot be its own yardstick. For it,
the times are shuffled among all posts. Both chances are computed exactly, with no sampling.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import gammaln

from rumorcore.stories.coordination.items import Shares

LEVEL = 0.05
"""The most ties that chance may be expected to give in the whole collection."""
REACH = 30
"""In a larger burst, a post is paired with only so many others, which keeps the work linear."""
_CROWD = 10
_HABIT = 0.4
_WINDOWS_APART, _WINDOWS_AN_OCCASION = 2, 10
_PAIRS_AT_ONCE = 100_000


class Meetings(NamedTuple):
    """Each is two posts, the item that they share, and their accounts' row in `Ties`."""

    first: np.ndarray
    second: np.ndarray
    item: np.ndarray
    pair: np.ndarray


class Ties(NamedTuple):
    """The pairs of accounts that met on several occasions."""

    accounts: np.ndarray
    """[pairs, 2]"""
    occasions: np.ndarray
    chance: np.ndarray
    """The logarithm of how many pairs would meet so by chance, among all that were tested."""
    meetings: Meetings
    """Those that were less likely than not."""


def ties_of(shares: Shares, accounts: np.ndarray, times: np.ndarray, window: float) -> Ties:
    """`accounts` and `times` have an entry a post, in order of time."""
    posts, people = len(times), int(accounts.max()) + 1
    is_shared = np.bincount(shares.item)[shares.item] > 1
    places = np.sort(shares.item[is_shared] * posts + shares.post[is_shared])
    item, post = np.divmod(places, posts)
    account, time = accounts[post], times[post]
    start, end = (
        np.searchsorted(times, time - window),
        np.searchsorted(times, time + window, "right"),
    )
    company = np.diff(np.searchsorted(places, item * posts + np.stack([start, end])), axis=0)[0] - 1
    items = int(item.max(initial=0)) + 1
    counts = sparse.csr_array(
        (np.ones(len(item), np.int32), (account, item)), shape=(people, items)
    )

    met = np.zeros(items)
    may_recur = np.bincount(account[company > 0], minlength=people)[account] > 1
    found = [np.zeros((2, 0), np.int32)]
    for both in _meetings(np.flatnonzero(company), item, account, time, window):
        np.add.at(met, item[both[0]], 1.0)
        found.append(both[:, may_recur[both].all(axis=0)].astype(np.int32))
    both, pair, occasion = _recurring(np.hstack(found), account, time, window, people)

    firsts = np.flatnonzero(np.diff(pair, prepend=-1))
    starts = np.flatnonzero(np.diff(occasion, prepend=-1))
    pairs, meetings, occasions = (
        account[both[:, firsts]].T,
        np.bincount(pair),
        np.bincount(pair[starts]),
    )
    shared, trials = _shared(counts, pairs)
    # In a crowd, a habit must also exceed how often any two accounts of the collection meet.
    usual = company.sum() / max(people * (people - 1), 1)
    is_habit = (meetings >= _HABIT * shared)[pair] & (
        (company[both[0]] < _CROWD) | (occasions - 1 > 2 * usual)[pair]
    )
    is_theirs = 2 * np.bincount(item[both[0]], is_habit, items) > met
    within_item = np.where(is_theirs[item], 0, company / (np.bincount(item)[item] - 1))
    chances = np.maximum(within_item, (end - start - 1) / max(posts - 1, 1))[both].max(axis=0)

    chance = np.log(_pairs_tested(item, account)) + _together(
        np.minimum.reduceat(chances, starts),
        pair[starts],
        occasions + np.maximum(trials - meetings, 0),
    )
    telling = chances < 0.5
    first, second = both[:, telling]
    return Ties(
        pairs, occasions, chance, Meetings(post[first], post[second], item[first], pair[telling])
    )


def _meetings(
    shares: np.ndarray, item: np.ndarray, account: np.ndarray, time: np.ndarray, window: float
) -> Iterator[np.ndarray]:
    """Pairs of shares, as [2, pairs], with the lower account first.

    Two staggered grids of time hold every such pair in some cell. A cell is in order of account,
    so the same accounts are within reach of each other in every burst, however large.
    """
    cells = [(time + shift) // (2 * window) for shift in (0, window)]
    for cell in cells:
        order = shares[np.lexsort((account[shares], cell[shares], item[shares]))]
        is_new = (np.diff(item[order], prepend=-1) != 0) | (np.diff(cell[order], prepend=0) != 0)
        runs, at = np.append(np.cumsum(is_new), [-1] * REACH), np.arange(len(order))
        for step in range(1, REACH + 1):
            at = at[runs[at] == runs[at + step]]
            first, second = order[at], order[at + step]
            meet = (abs(time[first] - time[second]) <= window) & (account[first] != account[second])
            if cell is cells[1]:
                meet &= cells[0][first] != cells[0][second]
            yield np.stack([first[meet], second[meet]])


def _recurring(
    both: np.ndarray, account: np.ndarray, time: np.ndarray, window: float, people: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The meetings of pairs that met on several occasions, with their pair and occasion."""
    pair, moment = account[both[0]] * people + account[both[1]], time[both[0]]
    order = np.lexsort((moment, pair))
    both, moment, is_first = both[:, order], moment[order], np.diff(pair[order], prepend=-1) != 0
    is_new = is_first | (np.diff(moment, prepend=0) > _WINDOWS_APART * window)
    lasted = moment - moment[is_new][np.cumsum(is_new) - 1]
    is_new |= np.diff(lasted // (_WINDOWS_AN_OCCASION * window), prepend=0) != 0
    pair = np.cumsum(is_first) - 1
    recurs = np.bincount(pair, is_new)[pair] > 1
    return both[:, recurs], np.cumsum(is_first[recurs]) - 1, np.cumsum(is_new[recurs]) - 1


def _shared(counts: sparse.csr_array, pairs: np.ndarray) -> np.ndarray:
    """How many shares each pair has in common at any time, and the ways that those could meet."""
    parts = []
    for part in np.array_split(pairs, 1 + len(pairs) // _PAIRS_AT_ONCE):
        first, second = counts[part[:, 0]], counts[part[:, 1]]
        parts.append([first.minimum(second).sum(axis=1), first.multiply(second).sum(axis=1)])
    return np.hstack(parts)


def _pairs_tested(item: np.ndarray, account: np.ndarray) -> float:
    """At most so many pairs have two shares in common, and so could meet twice.

    Such a pair still has one in common when each account's most popular share is left out.
    """
    order = np.lexsort((item, np.bincount(item)[item], account))
    kept = order[:-1][np.diff(account[order]) == 0]
    sizes, people = np.bincount(item[kept]), len(np.unique(account[kept]))
    return max(min((sizes * (sizes - 1)).sum(), people * (people - 1)) / 2, 1)


def _together(chances: np.ndarray, pair: np.ndarray, trials: np.ndarray) -> np.ndarray:
    """For each pair, the lowest log(C(trials, k) p1 ... pk) over its k least likely occasions."""
    logs = np.log(chances[np.lexsort((chances, pair))])
    starts = np.flatnonzero(np.diff(pair, prepend=-1))
    products = np.cumsum(logs)
    products -= (products - logs)[starts][pair]
    k, n = np.arange(len(pair)) - starts[pair] + 1, trials[pair]
    ways = gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1)
    return np.minimum.reduceat(np.where(k > 1, ways + products, 0), starts)
