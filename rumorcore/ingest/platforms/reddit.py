"""Reddit: a comment listing, or a dump with one comment or submission a line."""

import re
import string
from typing import Any

from rumorcore.core import Attachment, Post, limits
from rumorcore.ingest.json_shapes import Json
from rumorcore.ingest.markup import unescape
from rumorcore.ingest.thread_builder import ThreadBuilder

FULL_NAME = re.compile(r"t[13]_\w+")
_DIGITS = string.digits + string.ascii_lowercase
DELETED_AUTHORS = ("[deleted]", "[removed]")
_MEDIA_HOSTS = ("i.redd.it", "v.redd.it", "imgur.com", "reddit.com/gallery")


def matches(record: Json) -> bool:
    if record.get("kind") in ("Listing", "t1", "t3", "more"):
        return "data" in record
    if record.keys().isdisjoint(("id", "name")) or "dataType" in record:
        return False
    if "body" in record:
        is_reddit = "link_id" in record and record.keys() & {"subreddit", "created_utc"}
        names = (str(record.get(key)) for key in ("parent_id", "link_id"))
        return "title" not in record and bool(is_reddit or any(map(FULL_NAME.fullmatch, names)))
    return "title" in record and ("selftext" in record or "subreddit" in record)


def collect(record: Json, builder: ThreadBuilder) -> None:
    waiting: list[tuple[Json, str | None, int]] = [(record, None, 0)]
    while waiting:
        thing, above, depth = waiting.pop()
        kind, data = thing.get("kind"), thing["data"] if "kind" in thing else thing
        if kind == "Listing":
            waiting += [(child, above, depth) for child in data["children"]]
        elif kind != "more":
            limits.NESTING.check(depth)
            post = post_of(data, above)
            source = data.get("link_id") and full_name(data["link_id"], "t3_")
            builder.add(post, source=source, thread_replies=data.get("num_comments"))
            # A leaf's `replies` is an empty string, and a dump's may be a list of ids.
            for inner in (data.get("replies"), data.get("comments")):
                things = inner if isinstance(inner, list) else [inner]
                waiting += [(own, post.id, depth + 1) for own in things if isinstance(own, dict)]


def full_name(post_id: Any, prefix: str) -> str:
    return str(post_id) if FULL_NAME.fullmatch(str(post_id)) else f"{prefix}{post_id}"


def parent_name(parent: str | int, source: str | None) -> str:
    """Pushshift's later records give a parent as the number that its id spells in base 36."""
    if isinstance(parent, int):
        number, parent = abs(parent), ""
        while number:
            number, digit = divmod(number, 36)
            parent = _DIGITS[digit] + parent
    return full_name(parent, "t3_" if source in (parent, f"t3_{parent}") else "t1_")


def full_link(link: str | None) -> str | None:
    return f"https://www.reddit.com{link}" if link and link.startswith("/") else link


def post_of(data: Json, above: str | None = None) -> Post:
    is_submission = "title" in data
    parts = (data["title"], data.get("selftext")) if is_submission else (data["body"],)
    parent = data.get("parent_id") or above
    author = data.get("author")
    return Post(
        id=full_name(data.get("id") or data["name"], "t3_" if is_submission else "t1_"),
        parent=parent_name(parent, data.get("link_id")) if parent and not is_submission else None,
        text=_as_written("\n\n".join(filter(None, parts)), data),
        user=None if author in DELETED_AUTHORS else author,
        time=data.get("created_utc"),
        url=full_link(data.get("permalink")),
        attachments=_attachments(data) if is_submission else [],
    )


def _as_written(text: str, data: Json) -> str:
    """Reddit escapes everything unless asked with `raw_json=1`, which shows in its HTML fields."""
    is_raw = (data.get("body_html") or data.get("selftext_html") or "").startswith("<")
    return text if is_raw else unescape(text)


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
    for item in (submission.get("gallery_data") or {}).get("items") or []:
        if item.get("caption") or item.get("outbound_url"):
            caption = _as_written(item.get("caption") or "", submission)
            found.append(Attachment(kind="media", text=caption, url=item.get("outbound_url")))
    return found
