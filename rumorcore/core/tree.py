"""Turns any list of posts into one tree, in an order that does not depend on the list's."""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterable

from rumorcore.core.errors import InputError
from rumorcore.core.post import Post


def id_order(post_id: str) -> tuple[int, str]:
    """Numeric ids in numeric order, before all others."""
    return (len(post_id) if post_id.isdigit() else 1 << 30, post_id)


def build_tree(given: Iterable[Post]) -> tuple[list[Post], list[str]]:
    """The posts in order of arrival, each after its parent, and notes on what was mended."""
    posts, repeats = _distinct(given)
    notes = [f"{repeats:,} repeated identical post(s) were merged."] if repeats else []
    parentless = [post for post in posts.values() if post.parent is None]
    absent = {post.parent for post in posts.values() if post.parent} - posts.keys()
    if absent:
        notes.append(f"{len(absent):,} absent post(s) that others reply to became stand-ins.")
    stand_ins = [Post(id=post_id, text="", missing=True) for post_id in absent]
    posts |= {post.id: post for post in stand_ins}

    replies: dict[str, list[str]] = defaultdict(list)
    for post in posts.values():
        if post.parent:
            replies[post.parent].append(post.id)

    def own_time(post: Post) -> float:
        return post.time.timestamp() if post.time else math.inf

    def arrival(post: Post) -> tuple[float, tuple[int, str], str]:
        moment = own_time(post)
        if post.missing and not post.time:
            moment = min((own_time(posts[reply]) for reply in replies[post.id]), default=math.inf)
        return moment, id_order(post.id), post.id

    tops = parentless + stand_ins
    if not tops:
        raise _cycle(posts, min(posts))
    source = min(parentless or stand_ins, key=lambda post: (post.missing, arrival(post)))
    for post in tops:
        if post is not source:
            posts[post.id] = post.model_copy(update={"parent": source.id})
            replies[source.id].append(post.id)
    if len(parentless) > 1:
        notes.append(
            f"{len(parentless) - 1:,} further post(s) with no parent were attached to the "
            f"earliest, '{source.id}'."
        )

    ordered, waiting = [], [arrival(source)]
    while waiting:
        post = posts[heapq.heappop(waiting)[-1]]
        ordered.append(post)
        for reply in replies[post.id]:
            heapq.heappush(waiting, arrival(posts[reply]))
    if len(ordered) < len(posts):
        raise _cycle(posts, min(posts.keys() - {post.id for post in ordered}))
    return ordered, notes


def _distinct(given: Iterable[Post]) -> tuple[dict[str, Post], int]:
    posts: dict[str, Post] = {}
    repeats = 0
    for post in given:
        if post.id not in posts:
            posts[post.id] = post
        elif posts[post.id] == post:
            repeats += 1
        else:
            raise InputError(
                f"Two different posts have the id '{post.id}' (a duplicate id). "
                "Give each post its own id."
            )
    if not posts:
        raise InputError("The cascade has no posts. It needs at least its source post.")
    return posts, repeats


def _cycle(posts: dict[str, Post], start: str) -> InputError:
    steps: dict[str, int] = {}
    while start not in steps:
        steps[start] = len(steps)
        start = posts[start].parent or start
    loop = list(steps)[steps[start] :]
    shown = " → ".join([*loop[:6], *["…"] * (len(loop) > 6), start])
    return InputError(f"The replies form a cycle: {shown}. Correct the parent of one of them.")
