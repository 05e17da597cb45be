"""Hand-written JSON: a post with its `replies` inside it, or posts listed bare."""

from typing import Any

from rumorcore.readers.tables.columns import field_named
from rumorcore.readers.thread_builder import ThreadBuilder
from rumorcore.schema import Cascade, Post, limits

Json = dict[str, Any]


def _fields(node: Json | str) -> Json:
    """A post's fields under our names. A bare string is a reply's text."""
    if isinstance(node, str):
        return {"text": node}
    return {field_named(key): value for key, value in node.items() if not isinstance(value, list)}


def _post(fields: Json) -> Post:
    kept = ("id", "parent", "text", "user", "time", "url")
    named = {"user": fields.get("handle"), **fields}
    return Post(**{name: named[name] for name in kept if name in named})


def matches(record: Json) -> bool:
    fields = _fields(record)
    return "text" in fields and (isinstance(record.get("replies"), list) or "id" not in fields)


def convert(record: Json) -> Cascade:
    nodes: list[tuple[Json, int]] = []
    waiting: list[tuple[Any, int, int]] = [(record, -1, 0)]
    while waiting:
        node, parent, depth = waiting.pop()
        limits.NESTING.check(depth)
        nodes.append((_fields(node), parent))
        limits.POSTS.check(len(nodes))
        replies = node.get("replies") or [] if isinstance(node, dict) else []
        replies = replies if isinstance(replies, list) else [replies]
        waiting += [(reply, len(nodes) - 1, depth + 1) for reply in reversed(replies)]

    given = [fields.get("id") for fields, _ in nodes]
    prefix = "post-" if any(post_id is not None for post_id in given) else ""
    ids = [f"{prefix}{at}" if own is None else own for at, own in enumerate(given, 1)]
    posts = [
        _post(fields | {"id": post_id, "parent": ids[parent] if parent >= 0 else None})
        for post_id, (fields, parent) in zip(ids, nodes, strict=True)
    ]
    about = ("id", "label", "event", "platform", "users", "follows", "evidence")
    return Cascade(posts=posts, **{name: record[name] for name in about if name in record})


def matches_bare(record: Json) -> bool:
    return {"id", "text"} <= _fields(record).keys()


def collect_bare(record: Json, builder: ThreadBuilder) -> None:
    fields = _fields(record)
    thread = fields.get("thread")
    builder.add(_post(fields), group=None if thread is None else str(thread))
