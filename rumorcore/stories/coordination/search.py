"""From posts to groups."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from operator import attrgetter
from typing import cast
from zlib import crc32

import numpy as np

from rumorcore.core.errors import InputError
from rumorcore.core.text.wording import counted
from rumorcore.ingest.actions import Action
from rumorcore.stories.coordination import WINDOW
from rumorcore.stories.coordination.groups import Burst, BurstPost, Group, Groups, Tie
from rumorcore.stories.coordination.items import KINDS, Kind, shares_of
from rumorcore.stories.coordination.ties import LEVEL, Ties, ties_of
from rumorcore.stories.linkage import components

LONGEST_WINDOW = 86_400.0


def groups_in(actions: Iterable[Action], window: float = WINDOW) -> Groups:
    if not 1 <= window <= LONGEST_WINDOW:
        raise InputError(f"The window runs from 1 to {LONGEST_WINDOW:,g} seconds, not {window:g}.")
    posts, notes = _signed_and_timed(list(dict.fromkeys(actions)))
    times = np.array([post.time for post in posts])
    if not (np.diff(times) % 86_400).any() and len(posts) > 1:
        raise InputError("Coordination needs times of day, and these posts have only dates.")
    # An order that follows neither the file nor the names, since large bursts are sampled by it.
    ids = sorted({str(post.account) for post in posts})
    ids.sort(key=lambda own: crc32(own.encode(errors="replace")))
    numbers = {own: at for at, own in enumerate(ids)}
    accounts = np.array([numbers[str(post.account)] for post in posts])
    ties = ties_of(shares_of(posts), accounts, times, window)

    names = {str(post.account): post.name for post in posts if post.name}
    tied = np.flatnonzero(ties.chance < math.log(LEVEL))
    group_of = components(len(ids), ties.accounts[tied])
    group_ties: dict[int, list[Tie]] = defaultdict(list)
    for pair in tied:
        first, second = ties.accounts[pair]
        group_ties[group_of[first]].append(
            Tie(
                accounts=(ids[first], ids[second]),
                occasions=int(ties.occasions[pair]),
                chance=float(f"{math.exp(ties.chance[pair]):.2g}"),
            )
        )
    bursts: dict[int, list[Burst]] = defaultdict(list)
    for burst in _bursts(posts, ties, np.equal(*group_of[ties.accounts].T), names):
        bursts[group_of[numbers[burst.posts[0].account]]].append(burst)
    groups = []
    for number, own in group_ties.items():
        members = sorted({account for tie in own for account in tie.accounts})
        groups.append(
            Group(
                accounts=[names.get(account, account) for account in members],
                posts=[post.post for burst in bursts[number] for post in burst.posts],
                account_ids=members,
                window=window,
                ties=sorted(own, key=attrgetter("chance", "accounts")),
                bursts=bursts[number],
            )
        )
    return Groups(sorted(groups, key=lambda own: (-len(own.posts), own.account_ids)), notes)


def _signed_and_timed(actions: Sequence[Action]) -> tuple[list[Action], list[str]]:
    """Those with an author and a time, in order of time, and a note on the rest."""
    posts = [own for own in actions if own.account and own.time is not None]
    if not posts:
        has = {
            "an author": any(own.account for own in actions),
            "a time": any(own.time is not None for own in actions),
        }
        lack = " or ".join(what for what in has if not has[what]) or "both"
        raise InputError(
            f"Coordination needs each post's author and time, and no post here has {lack}. Export "
            "them too, or say which columns of your table hold them."
        )
    posts.sort(key=attrgetter("time", "id"))
    left_out = counted(len(actions) - len(posts), "post")
    return posts, [f"Left out: {left_out} with no author or no time."] * (len(posts) < len(actions))


def _bursts(
    posts: Sequence[Action], ties: Ties, is_inside: np.ndarray, names: dict[str, str]
) -> list[Burst]:
    """The posts by which accounts of one group met, the earliest first."""
    first, second, item, _ = (own[is_inside[ties.meetings.pair]] for own in ties.meetings)
    burst_of = components(len(posts), np.column_stack([first, second]))
    shared: dict[int, list[Kind]] = defaultdict(list)
    for code in np.unique(burst_of[first] * 3 + item % 3).tolist():
        shared[code // 3].append(KINDS[code % 3])
    members: dict[int, list[BurstPost]] = defaultdict(list)
    for at in np.union1d(first, second):
        post, account = posts[at], str(posts[at].account)
        members[burst_of[at]].append(
            BurstPost(
                post=post.id,
                account=account,
                name=names.get(account, account),
                time=datetime.fromtimestamp(cast(float, post.time), UTC),
                text=" ".join([post.text, *(own for own in post.links if own not in post.text)]),
                reposted=post.reposted,
            )
        )
    return [Burst(shared=shared[number], posts=own) for number, own in members.items()]
