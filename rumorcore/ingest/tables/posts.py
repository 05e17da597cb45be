"""The posts in a table's rows, once each row has its place."""

import re
from typing import Any

from rumorcore.core import Attachment, Post, User
from rumorcore.core.errors import InputError
from rumorcore.core.fields import DateOrder, is_blank, to_label
from rumorcore.ingest import markup
from rumorcore.ingest.platforms import mastodon, reddit
from rumorcore.ingest.platforms.twitter_v2 import without_retweet_prefix
from rumorcore.ingest.report import ADVERTS
from rumorcore.ingest.tables.ids import bare_id, cell_id
from rumorcore.ingest.tables.placing import Placement, Row
from rumorcore.ingest.thread_builder import ThreadBuilder
from rumorcore.ingest.validation import shaped_as
from rumorcore.ingest.values import ValueReader

_PROFILE = (
    "name",
    "handle",
    "description",
    "followers",
    "following",
    "posts",
    "verified",
    "created",
)
_TEXTS = ("title", "text", "source_text", "quoted_text", "retweeted_text")
_CLOCK = re.compile(r"\d{1,2}:\d\d.*")
_LINK_IN_LIST = re.compile(r"""https?://(?:(?!,https?://)[^\s|'"\]])+""")
_OFFSET = re.compile(r"[+-]\d\d:?\d\d")
_NAME_IN_PROFILE = re.compile(r"""['"](?:acct|username|screen_name)['"]: ['"]([^'"]+)""")
_YES = ("true", "yes", "1", "1.0", "ad")


class PostReader:
    def __init__(self, placement: Placement, name: str, date_order: DateOrder | None) -> None:
        self._placement = placement
        self._name = name
        self._collector = placement.columns.collector
        self._sheet = placement.columns.sheet
        fields = ("time", "date", "created", "source_time")
        dates = (row.cells.get(field) for row in placement.rows for field in fields)
        self.values = ValueReader(date_order, dates)
        self._texts: dict[str | None, str] = {}
        for row in placement.rows:
            row.cells |= {
                own: self._as_written(row.cells[own]) for own in _TEXTS if own in row.cells
            }
            self._texts[row.id] = max(
                self._texts.get(row.id, ""), row.cells.get("text", ""), key=len
            )

    def builders(self) -> list[ThreadBuilder]:
        placement, builders = self._placement, {}
        has_groups = any(row.group for row in placement.rows)
        is_pooled = placement.has_own_ids and not (has_groups or placement.numbers_rows)
        for row in placement.rows:
            if row.scope not in builders:
                scope = "" if is_pooled else None
                builders[row.scope] = ThreadBuilder(placement.platform, scope, self._name)
            builders[row.scope].records += 1
            try:
                with shaped_as("a table of posts"):
                    self._add(row, builders[row.scope])
            except InputError as error:
                cause = f"{self._sheet.place(row.number)}: {error.cause}"
                raise type(error)(cause, error.remedy) from error
        return list(builders.values())

    def _as_written(self, text: str) -> str:
        if self._collector and self._collector.escapes_line_breaks and not self._sheet.from_json:
            text = text.replace("\\n", "\n")
        if self._placement.platform == "youtube":
            return markup.from_youtube(text)
        if self._placement.platform == "mastodon" and text.startswith("<p>"):
            return mastodon.words_and_links(text)[0]
        return markup.unescape(text) if self._placement.platform in ("twitter", "reddit") else text

    def _add(self, row: Row, builder: ThreadBuilder) -> None:
        cells, place = row.cells, self._sheet.place(row.number)
        text = "\n\n".join(filter(None, (cells.get("title"), cells.get("text"))))
        if cells.get("is_advert", "").lower() in _YES:
            builder.set_aside[ADVERTS] += 1
            return
        original = cell_id(cells.get("retweeted"))
        if original or cells.get("is_retweet", "").lower() in _YES:
            builder.add_repost(original, self._author(cells, place, builder))
            if original and original not in self._texts:
                words = cells.get("retweeted_text") or without_retweet_prefix(text)
                author = cell_id(cells.get("retweeted_user"))
                builder.add(Post(id=original, text=words, user=author), embedded=True)
            return

        post = Post(
            id=row.id or "",
            parent=row.parent,
            text=text,
            user=self._author(cells, place, builder),
            time=self.values.time(_moment(cells), place),
            url=self._link(row),
            attachments=self._attachments(cells),
            community_note=_given(cells, "community_note"),
        )
        about = {
            "label": to_label(_given(cells, "label")),
            "event": _given(cells, "event"),
            "platform": _given(cells, "platform")
            or (not builder.platform and row.link and row.link.platform),
            "id": row.group and row.thread,
        }
        builder.add(
            post,
            source=row.source,
            group=row.group,
            replies=self.values.count(cells.get("replies"), place),
            reposts=self.values.count(cells.get("reposts"), place),
            thread_replies=self.values.count(cells.get("thread_replies"), place),
            about={name: value for name, value in about.items() if value},
        )
        if row.source and row.source not in self._texts:
            self._add_source(row, place, builder)

    def _add_source(self, row: Row, place: str, builder: ThreadBuilder) -> None:
        """What a comment's row says of the post that it is under."""
        thread = row.cells.get("thread", "")
        link = _given(row.cells, "source_url") or (thread if thread.startswith("http") else None)
        words = _given(row.cells, "source_text")
        if words or link:
            source = Post(
                id=row.source or "",
                text=words or "",
                user=_given(row.cells, "source_user"),
                time=self.values.time(row.cells.get("source_time"), place),
                url=link,
                missing=not words,
            )
            builder.add(source, embedded=True)

    def _author(self, cells: dict[str, str], place: str, builder: ThreadBuilder) -> str | None:
        if self._placement.columns.has_no_author:
            return None
        author = cells.get("user") or cells.get("handle", "").lstrip("/@") or cells.get("name")
        if author and author.startswith("{") and (named := _NAME_IN_PROFILE.search(author)):
            author = named[1]  # pandas writes a whole profile into the cell
        if not author or author in reddit.DELETED_AUTHORS:
            return None
        profile: dict[str, Any] = {field: cells[field] for field in _PROFILE if field in cells}
        if "handle" in profile:
            profile["handle"] = profile["handle"].lstrip("/@")
        author = cell_id(author) or author
        if not profile:
            return author
        return builder.add_user(User(id=author, **self.values.profile(profile, place)))

    def _link(self, row: Row) -> str | None:
        if link := _given(row.cells, "url"):
            return reddit.full_link(link) if self._placement.platform == "reddit" else link
        if self._collector and self._collector.link and row.number not in self._sheet.inside:
            return self._collector.link.format(id=row.id, handle=row.cells.get("handle", "i"))
        return None

    def _attachments(self, cells: dict[str, str]) -> list[Attachment]:
        found = []
        if quoted := _given(cells, "quoted_text") or self._texts.get(bare_id(cells.get("quoted"))):
            found.append(Attachment(kind="quote", text=quoted))
        if card := _given(cells, "card_link"):
            text = "\n".join(filter(None, (cells.get("card_title"), cells.get("card_description"))))
            found.append(Attachment(kind="link", text=text, url=card))
        links = _LINK_IN_LIST.findall(cells.get("links", ""))
        found += [Attachment(kind="link", url=link) for link in links if link != card]
        if _given(cells, "media") not in (None, "[]") or _given(cells, "alt_texts"):
            alt_texts = cells.get("alt_texts", "").split("|")
            found += [Attachment(kind="media", text=alt_text) for alt_text in alt_texts]
        return found


def _given(cells: dict[str, str], field: str) -> str | None:
    cell = cells.get(field)
    return None if is_blank(cell) else cell


def _moment(cells: dict[str, str]) -> str | None:
    """The time, with its date where that has a column of its own."""
    time, date = cells.get("time"), cells.get("date")
    if date and time and _CLOCK.fullmatch(time):
        zone = cells["zone"] if _OFFSET.fullmatch(cells.get("zone", "")) else ""
        return f"{date.removesuffix(' 00:00:00')} {time}{zone}"
    return time or date
