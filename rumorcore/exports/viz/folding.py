"""Which posts of a large thread are drawn. The rest fold into counts."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from rumorcore.core import Cascade
from rumorcore.exports.viz.layout import Position, tree_layout

DRAWN_AT_FIRST = 450
REPLIES_AT_FIRST = 60
"""The most replies drawn under one post. More edges than this would look like a solid disc."""
OPENED_AT_ONCE = 100
_STANCE_INTEREST = {"deny": 1.0, "query": 0.7, "support": 0.5}


@dataclass(frozen=True)
class Folded:
    """Posts are given by their place in the cascade's `posts`."""

    drawn: dict[int, int]
    """Each drawn post's nearest drawn ancestor; -1 for the source."""
    hidden: dict[int, list[int]]
    """For a drawn post, those folded under it."""
    positions: dict[int, Position]
    fold_positions: dict[int, Position]


def fold(
    cascade: Cascade,
    stances: Mapping[str, str],
    pinned: Collection[str] = (),
    opened: Iterable[str] = (),
    most: int = DRAWN_AT_FIRST,
) -> Folded:
    """Busy branches and denials come first. `opened` has a post once for each click."""
    posts, parents = cascade.posts, cascade.parent_positions()
    place = {post.id: at for at, post in enumerate(posts)}
    sizes = [1] * len(posts)
    interest = [_STANCE_INTEREST.get(stances.get(post.id, ""), 0.0) for post in posts]
    for at in range(len(posts) - 1, 0, -1):
        interest[at] += math.log(sizes[at]) / len(posts) ** 0.25
        sizes[parents[at]] += sizes[at]
        interest[parents[at]] = max(interest[parents[at]], interest[at])

    def best(candidates: Iterable[int], count: int) -> list[int]:
        return sorted(candidates, key=lambda at: (-interest[at], at))[:count]

    shown, replies = {0}, Counter[int]()
    for at in best(range(1, len(posts)), len(posts)):  # a parent comes before its replies
        if len(shown) < most and parents[at] in shown and replies[parents[at]] < REPLIES_AT_FIRST:
            shown.add(at)
            replies[parents[at]] += 1
    for post_id in opened:
        _, hidden = _anchored(parents, shown)
        shown.update(best(hidden.get(place.get(post_id, -1), ()), OPENED_AT_ONCE))
    shown.update(place[post_id] for post_id in pinned if post_id in place)

    _, hidden = _anchored(parents, shown)
    shown.update(under[0] for under in hidden.values() if len(under) == 1)  # no fold of one
    drawn, hidden = _anchored(parents, shown)
    node = {at: index for index, at in enumerate(drawn)}
    spots = tree_layout([node.get(above, -1) for above in (*drawn.values(), *hidden)])
    return Folded(
        drawn,
        hidden,
        dict(zip(drawn, spots[: len(drawn)], strict=True)),
        dict(zip(hidden, spots[len(drawn) :], strict=True)),
    )


def _anchored(parents: list[int], shown: set[int]) -> tuple[dict[int, int], dict[int, list[int]]]:
    anchor, drawn, hidden = [-1], {0: -1}, defaultdict(list)
    for at, parent in enumerate(parents[1:], 1):
        anchor.append(parent if parent in shown else anchor[parent])
        if at in shown:
            drawn[at] = anchor[at]
        else:
            hidden[anchor[at]].append(at)
    return drawn, dict(hidden)
