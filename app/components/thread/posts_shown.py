"""Posts as the explorer's script shows them: in the conversation, and as the strongest quotes."""

from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from components.thread.reading import ThreadReading
from rumorcore.core import Post
from rumorcore.core.text.wording import counted, shortened
from rumorcore.exports.viz.folding import Folded
from rumorcore.exports.viz.markup import is_web_address
from rumorcore.exports.viz.networks.marks import weight_words

if TYPE_CHECKING:
    from rumorcore.verify.threads.explanation import Weighting

MATCHES_LISTED = 300
_CHARACTERS_UNLESS_SELECTED = 500
_QUOTES = {"deny": 4, "query": 2, "support": 2}


def conversation(
    thread: ThreadReading, folded: Folded, weighting: "Weighting | None", matching: list[str] | None
) -> list[dict[str, Any]]:
    """The drawn posts, each followed by its replies. Under a filter, just those that match."""
    if matching is not None:
        listed = dict.fromkeys([*matching[:MATCHES_LISTED], *filter(None, [thread.view.post])])
        return [_post(thread, thread.posts[post_id], weighting) for post_id in listed]
    posts, rows = thread.shown.posts, []
    for at, depth, is_fold in _in_reading_order(folded):
        if not is_fold:
            rows.append(_post(thread, posts[at], weighting) | {"depth": depth})
        elif count := sum(not posts[hidden].missing for hidden in folded.hidden[at]):
            rows.append({"fold": posts[at].id, "depth": depth, "text": counted(count, "more post")})
    return rows


def strongest_quotes(thread: ThreadReading) -> dict[str, list[dict[str, Any]]]:
    if not (replies := thread.known.replies):
        return {}
    from rumorcore.verify.threads.replies import strongest

    sure = replies.stance_probabilities | dict.fromkeys(thread.opened.review.stances, 1.0)
    reviewed = replies.model_copy(update={"stances": thread.stances, "stance_probabilities": sure})
    return {
        stance: [
            _post(thread, post, None) for post in strongest(thread.shown, reviewed, stance, most)
        ]
        for stance, most in _QUOTES.items()
    }


def account_facts(thread: ThreadReading, user_id: str | None) -> str:
    if user_id is None:
        return ""
    written = sum(post.user == user_id for post in thread.cascade.posts)
    facts = [f"{counted(written, 'post')} here"]
    for profile in (user for user in thread.cascade.users if user.id == user_id):
        if profile.followers is not None:
            facts.append(counted(profile.followers, "follower"))
        if profile.following is not None:
            facts.append(f"follows {profile.following:,}")
        if profile.created:
            facts.append(f"joined {profile.created:%Y-%m}")
        if profile.description:
            facts.append(profile.description)
    return " · ".join(facts)


def _in_reading_order(folded: Folded) -> Iterator[tuple[int, int, bool]]:
    """(post, depth, whether this is the fold that ends its replies)."""
    replies = defaultdict(list)
    for at, above in folded.drawn.items():
        replies[above].append(at)
    waiting = [(0, 0, False)]
    while waiting:
        at, depth, is_fold = waiting.pop()
        yield at, depth, is_fold
        if not is_fold:
            if at in folded.hidden:
                waiting.append((at, depth + 1, True))
            waiting += [(reply, depth + 1, False) for reply in reversed(replies[at])]


def _post(thread: ThreadReading, post: Post, weighting: "Weighting | None") -> dict[str, Any]:
    replies = thread.known.replies
    parent = thread.posts.get(post.parent or "")
    whole = post.id == thread.selected.id
    weight = weighting.values.get(post.id) if weighting and not post.missing else None
    shown = {
        "id": post.id,
        "parent": post.parent,
        "user": post.user,
        "author": thread.names.get(post.user or ""),
        "answers": parent and thread.names.get(parent.user or ""),
        "time": post.time and f"{post.time:%Y-%m-%d %H:%M} UTC",
        "text": post.text if whole else shortened(post.text, _CHARACTERS_UNLESS_SELECTED),
        "missing": post.missing,
        "url": _link(post.url),
        "links": _links(post) if replies else None,
        "attached": [(each.kind, each.text, _link(each.url)) for each in post.attachments],
        "note": post.community_note,
        "stance": thread.stances.get(post.id),
        "read": replies and replies.stances.get(post.id),
        "sure": replies and replies.stance_probabilities.get(post.id),
        "weight": None if weighting is None or weight is None else weight_words(weighting, weight),
        "strength": None if weighting is None or weight is None else weighting.strength(post.id),
    }
    return {name: value for name, value in shown.items() if value not in (None, [])}


def _link(address: str | None) -> str | None:
    return address if is_web_address(address) else None


def _links(post: Post) -> list[str]:
    from rumorcore.verify.threads.replies import links_in  # it loads torch

    return [address for address in links_in(post) if is_web_address(address)]
