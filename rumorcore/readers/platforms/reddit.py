"""Reddit: a comment listing, or a dump with one comment or submission a line."""

from html import unescape
from typing import Any

from rumorcore.readers.thread_builder import ThreadBuilder
from rumorcore.schema import Attachment, Post, limits

Json = dict[str, Any]

DELETED_AUTHORS = ("[deleted]", "[removed]")
_MEDIA_HOSTS = ("i.redd.it", "v.redd.it", "imgur.com", "reddit.com/gallery")


def matches(record: Json) -> bool:
    return (
        record.get("kind") in ("Listing", "t1", "t3", "more")
        or ("body" in record and str(record.get("parent_id", "")).startswith(("t1_", "t3_")))
        or ("body" in record and "link_id" in record)
        or ("title" in record and ("selftext" in record or "subreddit" in record))
    )


def collect(record: Json, builder: ThreadBuilder) -> None:
    waiting = [(record, 0)]
    while waiting:
        thing, depth = waiting.pop()
        kind, data = thing.get("kind"), thing["data"] if "kind" in thing else thing
        if kind == "Listing":
            waiting += [(child, depth) for child in data["children"]]
        elif kind != "more":
            limits.NESTING.check(depth)
            builder.add(
                post_of(data), source=data.get("link_id"), thread_replies=data.get("num_comments")
            )
            # A leaf's `replies` is an empty string, and a dump's may be a list of ids.
            if isinstance(data.get("replies"), dict):
                waiting.append((data["replies"], depth + 1))


def post_of(data: Json) -> Post:
    is_submission = "title" in data
    parts = (data["title"], data.get("selftext")) if is_submission else (data["body"],)
    prefix, link = "t3_" if is_submission else "t1_", data.get("permalink")
    author = data.get("author")
    return Post(
        id=prefix + str(data.get("id") or data["name"]).removeprefix(prefix),
        parent=None if is_submission else data.get("parent_id"),
        text=unescape("\n\n".join(filter(None, parts))),
        user=None if author in DELETED_AUTHORS else author,
        time=data.get("created_utc"),
        url=f"https://www.reddit.com{link}" if link and link.startswith("/") else link,
        attachments=_attachments(data) if is_submission else [],
    )


def _attachments(submission: Json) -> list[Attachment]:
    found = [
        Attachment(kind="quote", text=original.text, url=original.url)
        for data in submission.get("crosspost_parent_list") or []
        for original in [post_of({**data, "crosspost_parent_list": None})]
    ]
    url = unescape(submission.get("url") or "")
    if url.startswith("http") and not submission.get("is_self"):
        is_media = any(host in url for host in _MEDIA_HOSTS)
        is_media |= submission.get("post_hint") in ("image", "hosted:video", "rich:video")
        found.append(Attachment(kind="media" if is_media else "link", url=url))
    return found
