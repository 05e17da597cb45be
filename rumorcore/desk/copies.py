"""Recognises a case that is brought again, and joins the new copy to the saved one."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable
from typing import Any

from rumorcore.core import Cascade, Case, Claim, Post
from rumorcore.core.picture import Picture, same_picture
from rumorcore.core.review import Judgement
from rumorcore.desk import edits

# Ways to tell that two posts are one, the surest first. Ids alone may be mere line numbers.
_LIKENESSES: list[Callable[[Post, str], Hashable]] = [
    lambda post, parent: (post.id, post.text, post.user, post.time, parent),
    lambda post, parent: (post.text, post.user, post.time, parent),
    lambda post, parent: (post.id, post.text, parent),
    lambda post, parent: (post.text, parent),
    lambda post, parent: (post.id, post.text),
]


def is_same(saved: Case, fresh: Case) -> bool:
    """Whether two cases with the same claim, or the same source text, are the same material."""
    if saved.pictures and fresh.pictures and _new_pictures(saved, fresh) == fresh.pictures:
        return False  # the same caption under another picture
    if isinstance(saved, Claim) or isinstance(fresh, Claim):
        return all(
            _agree(getattr(saved, own), getattr(fresh, own)) for own in ("id", "speaker", "as_of")
        )
    old, new = saved.source, fresh.source
    if not _may_be_one(old, new):
        return False
    if (old.url and old.url == new.url) or (old.user and old.time and old.key == new.key):
        return True
    # Many people may post the same words. With nothing else to go by, the replies decide.
    ours, theirs = ({post.text for post in own.posts[1:]} - {""} for own in (saved, fresh))
    fewest, shared = min(len(ours), len(theirs)), len(ours & theirs)
    return 2 * shared >= fewest if old.id == new.id else shared == fewest > 1


def joined(saved: Case, fresh: Case, *, reread: bool = False) -> Case:
    """`saved` with what `fresh` adds, and with each judgement still on its passage or post.

    With `reread`, `fresh` is the same file parsed another way, and its posts replace the old ones.
    """
    known = {piece.text.strip() for piece in saved.evidence}
    added = [piece for piece in fresh.evidence if piece.text.strip() not in known]
    fields: dict[str, Any] = {"evidence": [*saved.evidence, *added]}
    fields["pictures"] = [*saved.pictures, *_new_pictures(saved, fresh)]
    for name in ("id", "label", "event"):
        fields[name] = getattr(fresh, name) or (None if reread else getattr(saved, name))
    for name in ("speaker", "as_of", "claim"):
        fields[name] = getattr(saved, name) or getattr(fresh, name)
    if (claims := edits.review_of(fresh).claims) and not edits.review_of(saved).claims:
        saved = edits.with_review(saved, claims=claims) if saved.wording == fresh.wording else saved
    if not (isinstance(saved, Cascade) and isinstance(fresh, Cascade)):
        return edits.with_fields(saved, **fields)

    new_ids = _same_posts(saved, fresh, reread)
    fields |= {name: getattr(fresh, name) for name in ("posts", "users", "follows")}
    fields |= {"platform": fresh.platform or saved.platform, "unseen_replies": fresh.unseen_replies}
    if not reread:
        fields |= _with_earlier_posts(saved, fresh, new_ids)

    def place(own: Judgement) -> dict[str, Any] | None:
        if own.post is None:
            return {}
        return {"post": new_ids[own.post]} if own.post in new_ids else None

    return edits.carried(saved, place, **fields)


def _new_pictures(saved: Case, fresh: Case) -> list[Picture]:
    return [
        new
        for new in fresh.pictures
        if not any(
            old.data == new.data or same_picture(old.hash, new.hash) for old in saved.pictures
        )
    ]


def _same_posts(saved: Cascade, fresh: Cascade, reread: bool) -> dict[str, str]:
    """For each saved post that is in the new copy with the same text, its id there."""
    new_ids: dict[str, str] = {}
    ours, theirs = _with_parents(saved), _with_parents(fresh)
    for likeness in _LIKENESSES:
        taken, free = set(new_ids.values()), defaultdict[Hashable, deque[Post]](deque)
        for post, parent in theirs:
            if post.id not in taken:
                free[likeness(post, parent)].append(post)
        for post, parent in ours:
            alike = free.get(likeness(post, parent))
            if post.id not in new_ids and alike and (reread or _may_be_one(post, alike[0])):
                new_ids[post.id] = alike.popleft().id
    return new_ids


def _with_parents(cascade: Cascade) -> list[tuple[Post, str]]:
    texts = {post.id: post.text for post in cascade.posts}
    return [(post, texts.get(post.parent or "", "")) for post in cascade.posts if not post.missing]


def _with_earlier_posts(saved: Cascade, fresh: Cascade, new_ids: dict[str, str]) -> dict[str, Any]:
    """Keep the posts that the new copy lacks, such as deleted ones. Adds them to `new_ids`."""
    posts = {post.id: post for post in fresh.posts}
    places = {saved.source.id: fresh.source.id} | new_ids
    for post in saved.posts[1:]:
        if post.id in new_ids:
            continue
        other = posts.get(post.id)
        is_edited = other and post.time and (post.user, post.time) == (other.user, other.time)
        if other and (post.missing or is_edited):
            places[post.id] = post.id
            continue
        own_id = f"{post.id}-{post.key}" if other and not other.missing else post.id
        places[post.id] = new_ids[post.id] = own_id
        posts[own_id] = post.model_copy(update={"id": own_id, "parent": places[post.parent or ""]})
    users = {user.id: user for user in [*saved.users, *fresh.users]}
    return {
        "posts": list(posts.values()),
        "users": list(users.values()),
        "follows": [*saved.follows, *fresh.follows],
    }


def _may_be_one(post: Post, other: Post) -> bool:
    return _agree(post.user, other.user) and _agree(post.time, other.time)


def _agree(one: object, other: object) -> bool:
    return one is None or other is None or one == other
