"""A table of posts: minet's, twarc-csv's, a Reddit dump's or a person's own."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from html import unescape
from typing import Any

from rumorcore.readers.platforms.reddit import DELETED_AUTHORS
from rumorcore.readers.platforms.twitter_v2 import without_retweet_prefix
from rumorcore.readers.report import Failure, Report
from rumorcore.readers.sources import Options
from rumorcore.readers.tables.columns import bare_name
from rumorcore.readers.tables.sheet import Sheet
from rumorcore.readers.thread_builder import ThreadBuilder
from rumorcore.readers.validation import shaped_as
from rumorcore.schema import Attachment, Cascade, Post, User
from rumorcore.schema.errors import InputError
from rumorcore.schema.fields import DateOrder, date_order_of, is_blank, to_id, to_label, to_time

Row = dict[str, str]

_PROFILE = ("name", "handle", "description", "followers", "following", "posts", "verified")
_PLATFORM_COLUMNS = {
    "to_post_uri": "bluesky",
    "to_tweetid": "twitter",
    "referenced_tweets.replied_to.id": "twitter",
    "in_reply_to_status_id": "twitter",
    "subreddit": "reddit",
}
_REDDIT_ID = re.compile(r"t[13]_\w+")
_DRESSED_NUMBER = re.compile(r"""'(\d+)|="(\d+)"|(\d+)[.,]0+""")


def cell_id(cell: str | None) -> str | None:
    """An id without what pandas and spreadsheets put around a number."""
    if is_blank(cell):
        return None
    dressed = _DRESSED_NUMBER.fullmatch(str(cell))
    return next(filter(None, dressed.groups())) if dressed else to_id(cell)


def read_posts(sheet: Sheet, options: Options, report: Report) -> Iterator[Cascade | Failure]:
    if "text" not in sheet.columns:
        raise sheet.ask("No column is named like a post's text. Name it: --column text=NAME.")
    if "parent" in sheet.columns and "id" not in sheet.columns:
        raise sheet.ask("Posts name parents, but no column is named like an id: --column id=NAME.")
    rows = list(sheet.records())
    if not rows:
        raise InputError("The table has a header but no rows.")
    if "parent" not in sheet.columns and len(rows) > 1:
        if _unnamed_parents(sheet) and "parent" not in options.columns:
            raise sheet.ask(
                "A column seems to hold each post's parent. Name it with --column parent=NAME, "
                "or give --column parent= for none."
            )
        report.note("No column names each post's parent, so replies hang from their source.")
    table = _Table.of(sheet, [row for _, row in rows], options)
    builder = ThreadBuilder(table.platform, report)
    for position, (number, row) in enumerate(rows, 1):
        try:
            with shaped_as("a table of posts"):
                table.add({"id": str(position), **row}, builder)
        except InputError as error:
            raise type(error)(f"Row {number}: {error}") from error
    return builder.cascades()


def _unnamed_parents(sheet: Sheet) -> bool:
    """Whether some unrecognised column holds the ids of other rows."""
    if "id" not in sheet.columns:
        return False
    width, own = len(sheet.header), sheet.columns["id"]
    rows = [cells + [""] * width for _, cells in sheet.body() if any(cells)]
    ids = {cells[own] for cells in rows}
    for at in set(range(width)) - set(sheet.columns.values()):
        named = [cells[at] for cells in rows if cells[at] and cells[at] != cells[own]]
        if 0 < len(named) < len(rows) and ids.issuperset(named):
            return True
    return False


@dataclass(frozen=True)
class _Table:
    """What the table as a whole says about how to read each row."""

    platform: str | None
    from_twarc: bool
    date_order: DateOrder | None
    texts: dict[str | None, str]
    one_thread: bool

    @classmethod
    def of(cls, sheet: Sheet, rows: list[Row], options: Options) -> "_Table":
        names = set(map(bare_name, sheet.header))
        platform = next((p for n, p in _PLATFORM_COLUMNS.items() if bare_name(n) in names), None)
        if any(_REDDIT_ID.fullmatch(row.get("parent", "")) for row in rows):
            platform = "reddit"
        orders = {date_order_of(row.get(f, "")) for row in rows for f in ("time", "created")}
        orders.discard(None)
        ids = [row.get("id", "") for row in rows]
        sources = {at for at, row in zip(ids, rows, strict=True) if is_blank(row.get("parent"))}
        texts = sorted((row.get("text", ""), at) for at, row in zip(ids, rows, strict=True))
        return cls(
            platform,
            from_twarc="referenced_tweets.replied_to.id" in names,
            date_order=options.date_order or (orders.pop() if len(orders) == 1 else None),
            texts={at: text for text, at in texts},
            # In a person's own table, a reply to an absent post still belongs to the one source.
            one_thread=not platform
            and "thread" not in sheet.columns
            and (len(sources) == 1 or not sheet.columns.keys() & {"parent", "label"}),
        )

    def add(self, row: Row, builder: ThreadBuilder) -> None:
        post_id, parent, thread = (cell_id(row.get(field)) for field in ("id", "parent", "thread"))
        if post_id is None:
            raise InputError("The post has no id. Give each row one.")
        if parent == post_id or (parent in ("0", "-1") and parent not in self.texts):
            parent = None
        text = "\n\n".join(filter(None, (row.get("title"), row.get("text"))))
        if self.from_twarc:
            text = text.replace("\\n", "\n")
        if self.platform in ("twitter", "reddit"):
            text = unescape(text)
        if self.platform == "reddit":
            post_id = _reddit_name(post_id, "t1_" if parent else "t3_")
            thread = thread and _reddit_name(thread, "t3_")
            parent = parent and _reddit_name(parent, "t3_" if f"t3_{parent}" == thread else "t1_")
        if original := cell_id(row.get("retweeted")):
            builder.report.retweets += 1
            if original not in self.texts:
                author = cell_id(row.get("retweeted_user"))
                repeated = Post(id=original, text=without_retweet_prefix(text), user=author)
                builder.add(repeated, embedded=True)
            return

        post = Post(
            id=post_id,
            parent=parent,
            text=text,
            user=self._author(row, builder),
            time=to_time(row.get("time"), self.date_order),
            url=row.get("url"),
            attachments=self._attachments(row),
        )
        about = {
            "label": to_label(row.get("label")),
            "event": row.get("event"),
            "platform": row.get("platform"),
            "id": None if self.platform else thread,
        }
        builder.add(
            post,
            source=thread if self.platform else None,
            group="all" if self.one_thread else thread,
            replies=row.get("replies"),
            about={name: value for name, value in about.items() if value},
        )

    def _author(self, row: Row, builder: ThreadBuilder) -> str | None:
        author = row.get("user") or row.get("handle") or row.get("name")
        if not author or author in DELETED_AUTHORS:
            return None
        profile: dict[str, Any] = {field: row[field] for field in _PROFILE if row.get(field)}
        if created := to_time(row.get("created"), self.date_order):
            profile["created"] = created
        author = cell_id(author) or author
        return builder.add_user(User(id=author, **profile)) if profile else author

    def _attachments(self, row: Row) -> list[Attachment]:
        found = []
        if quoted := self.texts.get(row.get("quoted") or None):
            found.append(Attachment(kind="quote", text=quoted))
        card = row.get("card_link")
        if card:
            text = "\n".join(filter(None, (row.get("card_title"), row.get("card_description"))))
            found.append(Attachment(kind="link", text=text, url=card))
        links = (link for link in row.get("links", "").split("|") if link and link != card)
        found += [Attachment(kind="link", url=link) for link in links]
        if row.get("media") or row.get("alt_texts"):
            alt_texts = row.get("alt_texts", "").split("|")
            found += [Attachment(kind="media", text=alt_text) for alt_text in alt_texts]
        return found


def _reddit_name(post_id: str, prefix: str) -> str:
    return post_id if _REDDIT_ID.fullmatch(post_id) else prefix + post_id
