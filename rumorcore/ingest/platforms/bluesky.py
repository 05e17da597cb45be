"""Bluesky's `getPostThread` and `getPostThreadV2`, and its lists of posts and feeds."""

from rumorcore.core import Attachment, Post, User, limits
from rumorcore.ingest.json_shapes import Json
from rumorcore.ingest.thread_builder import ThreadBuilder


def matches(record: Json) -> bool:
    thread = record.get("thread") or record.get("posts") or record
    first = thread[0] if isinstance(thread, list) and thread else thread
    if not isinstance(first, dict):
        return False
    post = first["post"] if isinstance(first.get("post"), dict) else first
    is_view = "thread" in record or not post.keys().isdisjoint(("record", "notFound", "blocked"))
    return is_view and str(post.get("uri", "")).startswith("at://") and "text" not in post


def collect(record: Json, builder: ThreadBuilder) -> None:
    thread = record.get("thread", record)
    if "posts" in record:
        for view in record["posts"]:
            _add({"post": view}, None, builder, view["uri"])
    elif "reasonRepost" in str((record.get("reason") or {}).get("$type")):
        user = builder.add_user(_user(record["reason"]["by"]))
        builder.add_repost(_uri(record), user, record["reason"].get("indexedAt"))
        _add(record, None, builder, _uri(record), embedded=True)
    elif isinstance(thread, list):
        _collect_flat(thread, builder)
    else:
        _collect_nested({"post": thread} if "record" in thread else thread, builder)


def _uri(node: Json) -> str:
    return (node.get("post") or node)["uri"]


def _collect_nested(top: Json, builder: ThreadBuilder) -> None:
    above = top
    while above := above.get("parent") or {}:
        _add(above, None, builder, _uri(top))
    waiting: list[tuple[Json, str | None, int]] = [(top, None, 0)]
    while waiting:
        node, parent, depth = waiting.pop()
        limits.NESTING.check(depth)
        _add(node, parent, builder, _uri(top))
        waiting += [(reply, _uri(node), depth + 1) for reply in node.get("replies") or []]


def _collect_flat(items: list[Json], builder: ThreadBuilder) -> None:
    """Items come depth first, so an absent post's parent is the last one a level above."""
    last_at: dict[int, str] = {}
    for item in items:
        depth = item.get("depth") or 0
        node = {"uri": item["uri"], **item["value"]}
        _add(node, last_at.get(depth - 1), builder, items[0]["uri"])
        last_at[depth] = item["uri"]


def _add(
    node: Json, parent: str | None, builder: ThreadBuilder, group: str, embedded: bool = False
) -> None:
    view = node.get("post")
    if not view:
        builder.add_stand_in(node["uri"], parent, group=group)
        return
    record, author = view["record"], view["author"]
    reply = record.get("reply") or {}
    attachments = _embedded(view.get("embed") or record.get("embed") or {})
    attachments += [
        Attachment(kind="link", url=feature["uri"])
        for facet in record.get("facets") or []
        for feature in facet["features"]
        if feature.get("uri") and all(feature["uri"] != other.url for other in attachments)
    ]
    post = Post(
        id=view["uri"],
        parent=(reply.get("parent") or {}).get("uri") or parent,
        text=_text(record),
        user=builder.add_user(_user(author)),
        time=record.get("createdAt") or view.get("indexedAt"),
        url=_link(view["uri"], author.get("handle")),
        attachments=attachments,
    )
    source = (reply.get("root") or {}).get("uri")
    builder.add(
        post,
        source=source,
        group=group,
        replies=view.get("replyCount"),
        reposts=view.get("repostCount"),
        embedded=embedded,
    )


def _text(record: Json) -> str:
    """The text shows a shortened address. The whole one is in a facet, which counts in bytes."""
    text = (record.get("text") or "").encode(errors="replace")
    links = [
        (facet["index"]["byteStart"], facet["index"]["byteEnd"], feature["uri"].encode())
        for facet in record.get("facets") or []
        for feature in facet["features"]
        if feature.get("uri") and "index" in facet
    ]
    for start, end, link in sorted(links, reverse=True):
        shown = text[start:end].removesuffix(b"...").removesuffix("…".encode())
        if b"." in shown and shown in link:
            text = text[:start] + link + text[end:]
    return text.decode(errors="replace")


def _link(uri: str, handle: str | None) -> str:
    did, _, key = uri.removeprefix("at://").split("/")
    profile = did if handle in (None, "handle.invalid") else handle
    return f"https://bsky.app/profile/{profile}/post/{key}"


def _embedded(embed: Json) -> list[Attachment]:
    found = []
    quoted = embed.get("record") or {}
    quoted = quoted.get("record") or quoted
    if "/app.bsky.feed.post/" in quoted.get("uri", ""):
        # The rumor can be in the quoted post's own card or picture.
        inner = [part.text for shown in quoted.get("embeds") or [] for part in _shown(shown)]
        text = "\n".join(filter(None, [_text(quoted.get("value") or {}), *inner]))
        link = _link(quoted["uri"], (quoted.get("author") or {}).get("handle"))
        found.append(Attachment(kind="quote", text=text, url=link))
    return found + _shown(embed)


def _shown(embed: Json) -> list[Attachment]:
    embed = embed.get("media") or embed
    if card := embed.get("external"):
        text = "\n".join(filter(None, (card.get("title"), card.get("description"))))
        return [Attachment(kind="link", text=text, url=card.get("uri"))]
    is_video = "playlist" in embed or "video" in embed
    return [
        Attachment(
            kind="media",
            text=item.get("alt") or "",
            url=item.get("fullsize") or item.get("playlist"),
        )
        for item in ([embed] if is_video else embed.get("images") or embed.get("items") or [])
    ]


def _user(author: Json) -> User:
    verification = author.get("verification") or {}
    statuses = (verification.get("verifiedStatus"), verification.get("trustedVerifierStatus"))
    return User(
        id=author["did"],
        name=author.get("displayName"),
        handle=author.get("handle"),
        description=author.get("description") or "",
        verified="valid" in statuses if verification else None,
        created=author.get("createdAt"),
    )
