"""Makes posts of a table's rows, once each row has its place."""

from functools import partial
from typing import Any

from rumorcore.core import Attachment, Post, User
from rumorcore.core.errors import InputError
from rumorcore.core.fields import to_id, to_label
from rumorcore.ingest import markup
from rumorcore.ingest.platforms import reddit
from rumorcore.ingest.platforms.twitter_v2 import without_retweet_prefix
from rumorcore.ingest.tables.ids import id_in, linked_id
from rumorcore.ingest.tables.kinds import Cells
from rumorcore.ingest.tables.placing import Placed
from rumorcore.ingest.tables.post_columns import PostColumns
from rumorcore.ingest.tables.rows import Row, as_shown, author_of, given, is_yes, links_of, titled
from rumorcore.ingest.thread_builder import ThreadBuilder
from rumorcore.ingest.validation import shaped_as
from rumorcore.ingest.values import Values

_PROFILE = {"name", "handle", "description", "verified", "created"}
_PROFILE |= {"followers", "following", "posts"}
_ATTACHED = {"quoted", "quoted_text", "media", "alt_texts"}
_ATTACHED |= {"card_link", "card_title", "card_description"}
_COUNTS = ("replies", "reposts", "thread_replies")
_TEXTS = ("title", "text", "source_title", "source_text", "quoted_text", "retweeted_text")
# Fields that are read, but that no post has a place for.
_ALSO_KEPT = ("type", "replies", "thread_replies", "is_reply")


class PostMaker:
    def __init__(self, columns: PostColumns, placed: Placed, values: Values) -> None:
        self._columns, self._placed, self._values = columns, placed, values
        self._texts: dict[str, str] = {}
        is_html = not placed.platform and markup.are_html(columns.column("text"))
        shown = markup.from_html if is_html else partial(as_shown, platform=placed.platform)
        for row in placed.rows:
            for field in row.cells.keys() & _TEXTS if placed.platform or is_html else ():
                row.cells[field] = shown(row.cells[field])
            text = row.cells.get("text", "")
            self._texts[row.id] = max(self._texts.get(row.id, ""), text, key=len)
        self._kept = self._columns_to_keep()
        self._whole_rows = dict(columns.sheet.rows) if self._kept else {}

    def builders(self, name: str) -> list[ThreadBuilder]:
        placed, builders = self._placed, {}
        is_pooled = placed.has_platform_ids and not any(row.group for row in placed.rows)
        for row in placed.rows:
            if row.scope not in builders:
                builders[row.scope] = ThreadBuilder(
                    placed.platform, "" if is_pooled else None, name
                )
            builders[row.scope].records += 1
            place = self._columns.sheet.place(row.number)
            try:
                with shaped_as("a table of posts"):
                    self._add(row, place, builders[row.scope])
            except InputError as error:
                raise type(error)(f"{place}: {error.cause}", error.remedy) from error
        return list(builders.values())

    def _columns_to_keep(self) -> list[tuple[str, int]]:
        """The columns that go with each post as they are. A platform's raw JSON keeps none."""
        columns, rows = self._columns, self._placed.rows
        if columns.collector and columns.sheet.from_json:
            return []
        fields = list(_ALSO_KEPT)
        for field in ("label", "event"):  # a thread has one of each, but replies can have their own
            by_id = {row.id: row.cells.get(field) for row in rows} if field in columns else {}
            if any(by_id.get(r.parent, own) != own for r in rows if (own := r.cells.get(field))):
                fields.append(field)
        places = columns.left_out() + [at for own in fields for at in columns.found.get(own, ())]
        return [(columns.sheet.header[at], at) for at in sorted(places)]

    def _add(self, row: Row, place: str, builder: ThreadBuilder) -> None:
        cells, values = row.cells, self._values
        text, links = titled(cells.get("title"), cells.get("text")), links_of(cells)
        author = self._author(cells, place, builder)
        original = id_in(cells.get("retweeted"))
        if original or is_yes(cells, "is_retweet"):
            builder.add_repost(original, author, row.time)
            if original and original not in self._texts:
                words = cells.get("retweeted_text") or without_retweet_prefix(text)
                user = id_in(cells.get("retweeted_user"))
                builder.add(Post(id=original, text=words, user=user), embedded=True)
            return

        whole = self._whole_rows.get(row.number, [])
        post = Post(
            id=row.id,
            parent=row.parent or None,
            text=text,
            user=author,
            time=row.time,
            url=self._link(row),
            attachments=self._attachments(cells, links)
            if links or _ATTACHED & cells.keys()
            else [],
            community_note=given(cells, "community_note"),
            columns={name: whole[at] for name, at in self._kept if whole[at]},
        )
        about = {
            "label": "label" in cells and to_label(given(cells, "label")),
            "event": given(cells, "event"),
            "platform": given(cells, "platform")
            or (not builder.platform and row.link and row.link.platform),
            "id": row.group and row.thread,
        }
        counts: dict[str, Any] = {n: values.count(cells[n], place) for n in _COUNTS if n in cells}
        about = {name: value for name, value in about.items() if value}
        builder.add(post, source=row.source, group=row.group, about=about, **counts)
        if "reposter" in cells:
            time = values.time(cells.get("repost_time"), place)
            builder.add_reposter(row.id, cells["reposter"], time)
        if row.source and row.source not in self._texts:
            self._add_source(row, place, builder)

    def _add_source(self, row: Row, place: str, builder: ThreadBuilder) -> None:
        """What a comment's row says of the post that it is under."""
        cells, thread = row.cells, row.cells.get("thread", "")
        link = given(cells, "source_url") or (thread if thread.startswith("http") else None)
        words = titled(given(cells, "source_title"), given(cells, "source_text"))
        user = given(cells, "source_user")
        if words or link or user:
            time = self._values.time(cells.get("source_time"), place)
            post = Post(
                id=row.source, text=words, user=user, time=time, url=link, missing=not words
            )
            builder.add(post, embedded=True)

    def _author(self, cells: Cells, place: str, builder: ThreadBuilder) -> str | None:
        author = "" if self._columns.chosen.get("user") == "" else author_of(cells)
        profile = {field: cells[field] for field in _PROFILE if field in cells}
        if not (author and profile):
            return to_id(author) or None
        if "handle" in profile:
            profile["handle"] = profile["handle"].lstrip("/@")
        return builder.add_user(User(id=author, **self._values.profile(profile, place)))

    def _link(self, row: Row) -> str | None:
        collector, platform = self._columns.collector, self._placed.platform
        if link := given(row.cells, "url"):
            return reddit.full_link(link) if platform == "reddit" else link
        is_nested = row.number in self._columns.sheet.inside
        if collector and collector.link and collector.platform == platform and not is_nested:
            return collector.link.format(id=row.id, handle=row.cells.get("handle", "i"))
        return None

    def _attachments(self, cells: Cells, links: list[str]) -> list[Attachment]:
        found = []
        quoted = self._texts.get(linked_id(cells["quoted"])) if "quoted" in cells else None
        if quoted := given(cells, "quoted_text") or quoted:
            found.append(Attachment(kind="quote", text=quoted))
        card = given(cells, "card_link")
        words = "\n".join(filter(None, (cells.get("card_title"), cells.get("card_description"))))
        if card or words:
            found.append(Attachment(kind="link", text=words, url=card))
        found += [Attachment(kind="link", url=link) for link in links if link != card]
        alt_texts = given(cells, "alt_texts") or ""
        if given(cells, "media") not in (None, "[]"):
            found += [Attachment(kind="media", text=own) for own in alt_texts.split("|")]
        elif alt_texts:
            found.append(Attachment(kind="media", text=alt_texts))
        return found
