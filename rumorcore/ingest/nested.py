"""Hand-written JSON: a post with its replies inside it."""

from typing import Any

from rumorcore.core import Cascade, limits
from rumorcore.ingest.json_shapes import Json, fields_of, has_text, reply_lists
from rumorcore.ingest.native import cascade_of
from rumorcore.ingest.sources import Options
from rumorcore.ingest.tables.columns import POSTS, names_a_comment, names_a_post

_OF_A_POST = ("text", "user", "time", "url")
_OF_THE_THREAD = ("id", "label", "event", "platform", "users", "follows", "evidence")


def matches(record: Json) -> bool:
    """A source post, with no sign of being a comment on another, or a collector's record."""
    if not has_text(record) or POSTS.collector_of(record):
        return False
    if any(isinstance(value, dict) for key, value in record.items() if key != "replies"):
        return False
    single = [key for key, value in record.items() if isinstance(value, str)]
    if any(map(names_a_comment, single)) or any(map(names_a_post, record)):
        return False
    fields = fields_of(record)
    if fields.get("parent") or fields.get("thread"):
        return False
    has_more = not record.keys().isdisjoint(("users", "follows", "evidence"))
    return bool(has_more or _replies(record) or record.get("replies") == [])


def convert(record: Json, options: Options) -> Cascade:
    nodes: list[tuple[Json, int]] = []
    waiting: list[tuple[Any, int, int]] = [(record, -1, 0)]
    while waiting:
        node, parent, depth = waiting.pop()
        limits.NESTING.check(depth)
        node = {"text": node} if isinstance(node, str) else node
        nodes.append((fields_of(node), parent))
        limits.POSTS.check(len(nodes))
        waiting += [(reply, len(nodes) - 1, depth + 1) for reply in reversed(_replies(node))]

    given = [fields.get("id") for fields, _ in nodes]
    prefix = "post-" if any(post_id is not None for post_id in given) else ""
    ids = [f"{prefix}{at}" if own is None else own for at, own in enumerate(given, 1)]
    posts = [
        {"id": post_id, "parent": ids[parent] if parent >= 0 else None}
        | {"user": fields.get("handle") or fields.get("name")}
        | {name: fields[name] for name in _OF_A_POST if name in fields}
        for post_id, (fields, parent) in zip(ids, nodes, strict=True)
    ]
    about = {name: record[name] for name in _OF_THE_THREAD if name in record}
    return cascade_of({"posts": posts, **about}, options)


def _replies(node: Json) -> list[Any]:
    lone = node.get("replies")
    if has_text(lone) or (isinstance(lone, str) and lone.strip() and not lone.isdigit()):
        return [lone]
    return [reply for replies in reply_lists(node).values() for reply in replies]
