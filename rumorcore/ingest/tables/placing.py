"""Where each row of a table goes: its id, its parent, and its thread."""

import hashlib
import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from rumorcore.core.errors import InputError
from rumorcore.core.fields import is_blank
from rumorcore.ingest.permalinks import Permalink, parse_permalink
from rumorcore.ingest.platforms import reddit
from rumorcore.ingest.tables.collectors import RowKind
from rumorcore.ingest.tables.columns import (
    bare_name,
    bare_names,
    column_named,
    names_a_comment,
    names_a_post,
)
from rumorcore.ingest.tables.ids import (
    cell_id,
    check_digits_kept,
    is_long_number,
    is_serial_number,
    restore_references,
)
from rumorcore.ingest.tables.matching import NO_PARENT, Columns

# Nobody types a longer thread by hand, so a longer table with no links is a collection.
_MOST_TYPED = 50
_THREAD_NAMES = bare_names("thread conversation cascade cascade_id")
_SOURCE_IDS = bare_names("link_id root_id root_uri reply_root to_root_post_uri")
_OF_SEPARATE_POSTS = bare_names(
    "tweet tweet_text full_text caption selftext title retweet_count retweets repost_count reposts "
    "shares share_count num_comments comment_count comments_count query keyword search_term "
    "is_retweet"
)
_NO = ("no", "false", "0", "0.0", "[]", *NO_PARENT)
_YOUTUBE_COMMENT = re.compile(r"Ug[\w-]{18}AaABAg.*")
_REDDIT_ID = re.compile(r"t[13]_[a-z0-9]+|[a-z0-9]*[a-z][a-z0-9]*")
_FILE_OF_COMMENTS = re.compile(r"(?!.*(?:post|tweet|thread)s).*comment", re.I)
_AS_READ = {
    "posts": "each row is a thread of one post",
    "thread": "the rows are replies to the earliest",
    "comments": "the rows are comments on a post that is absent",
}


@dataclass
class Row:
    number: int
    cells: dict[str, str]
    link: Permalink | None
    id: str | None
    parent: str | None
    thread: str | None
    """As the table has it."""
    source: str | None = None
    """The id of its thread's first post."""
    group: str | None = None
    """A name for its thread, where that is no post's id."""
    scope: str = ""
    """Rows with different scopes use the same ids for different posts."""

    def says(self, field: str) -> bool:
        cell = self.cells.get(field)
        return not is_blank(cell) and str(cell).lower() not in _NO


class Placement:
    """Reads the table as a whole, since no row alone says what its ids mean."""

    def __init__(
        self, columns: Columns, numbered: list[tuple[int, dict[str, str]]], name: str
    ) -> None:
        self.columns = columns
        self.notes: list[str] = []
        self._file = re.split(r"[/\\]|: ", name)[-1]
        restore_references([cells for _, cells in numbered])
        self.rows = [self._row(number, cells) for number, cells in numbered]
        self.platform = self._platform()
        self._take_ids_from_links()
        check_digits_kept(row.id for row in self.rows if row.id)
        self.has_own_ids = self._has_own_ids()
        """Whether the ids are the platform's, so that a repeat is a copy, in any file."""
        self._drop_false_parents()
        self.row_kind = self._row_kind()
        names_sources = self._threads_name_sources()
        self.numbers_rows = not all(row.id for row in self.rows)
        """Whether some ids are made up here, and so mean nothing in another file."""
        self._fill_ids(names_sources)
        if self.platform == "reddit":
            self._use_reddit_names(names_sources)
        self._tell_ids_apart(names_sources)
        self._place(names_sources)

    def _row(self, number: int, cells: dict[str, str]) -> Row:
        try:
            post, parent, thread = (_id_in(cells.get(key)) for key in ("id", "parent", "thread"))
        except InputError as error:
            raise InputError(f"{self.columns.sheet.place(number)}: {error}") from error
        return Row(number, cells, parse_permalink(cells.get("url")), post, parent, thread)

    def _platform(self) -> str | None:
        collector, sheet = self.columns.collector, self.columns.sheet
        if sheet.platform:
            return sheet.platform
        if collector:
            return collector.platform
        if any(reddit.FULL_NAME.fullmatch(row.parent or row.thread or "") for row in self.rows):
            return "reddit"
        if any(_YOUTUBE_COMMENT.fullmatch(row.id or "") for row in self.rows):
            return "youtube"
        fields = ("id", "thread", "source_url")
        links = [
            next(
                filter(None, (row.link, *(parse_permalink(row.cells.get(f)) for f in fields))), None
            )
            for row in self.rows
        ]
        platforms = {link.platform for link in links if link}
        return platforms.pop() if len(platforms) == 1 else None

    def _take_ids_from_links(self) -> None:
        """A link to a comment also says which post it is under."""
        linked = [row.link.id for row in self.rows if row.link]
        all_differ = len(set(linked)) == len(
            {(r.link.id, r.cells.get("text")) for r in self.rows if r.link}
        )
        for row in self.rows:
            if row.link and "id" not in self.columns and all_differ:
                row.id = row.link.id
            if row.link and row.link.source and "thread" not in self.columns:
                row.thread = row.link.source if _same_post(row.id, row.link) else None

    def _has_own_ids(self) -> bool:
        collector = self.columns.collector
        if collector and "id" in collector.columns and "id" in self.columns:
            return True
        if not self.platform or self._ids_name_other_posts():
            return False
        return all(
            row.id
            and (
                is_long_number(row.id)
                or row.id.startswith("at://")
                or _same_post(row.id, row.link)
                or (self.platform == "youtube" and not row.id.isdigit())
            )
            for row in self.rows
        ) or (
            self.platform == "reddit"
            and any(_REDDIT_ID.fullmatch(row.id or "") for row in self.rows)
        )

    def _ids_name_other_posts(self) -> bool:
        """Whether some id has two texts by two authors or in two threads, as no copies have."""
        first: dict[str, Row] = {}
        for row in self.rows:
            other = first.setdefault(row.id, row) if row.id else row
            if other.cells.get("text") != row.cells.get("text"):
                authors = {own.cells.get("user") or own.cells.get("handle") for own in (other, row)}
                if other.thread != row.thread or len(authors - {None, *reddit.DELETED_AUTHORS}) > 1:
                    return True
        return False

    def _drop_false_parents(self) -> None:
        ids = {row.id for row in self.rows}
        for row in self.rows:
            if row.parent == row.id or (
                row.parent not in ids and str(row.parent).lower() in NO_PARENT
            ):
                row.parent = None
            if self.platform == "youtube" and not row.parent and "." in (row.id or ""):
                row.parent = str(row.id).partition(".")[0]  # a reply's id starts with its parent's
            chat = (row.id or "").rpartition("-")[0] if self.platform == "telegram" else ""
            if chat and row.parent and row.parent.isdigit():
                row.parent = f"{chat}-{row.parent}"  # 4CAT names the chat in ids only

    def _tops(self) -> list[Row]:
        inside = self.columns.sheet.inside
        return [row for row in self.rows if not row.parent and row.number not in inside]

    def _row_kind(self) -> RowKind:
        columns, tops = self.columns, self._tops()
        if kind := columns.row_kind or (columns.collector and columns.collector.rows):
            return kind
        are_linked = len(tops) < len(self.rows) or "parent" in columns
        has_threads = any(row.thread for row in self.rows)
        named = [
            field for field in ("id", "parent", "text") if names_a_comment(columns.name(field))
        ]
        # "Comment" is also what people call the text in a table that they type.
        are_comments = any(bare_name(columns.name(field)) != "comment" for field in named) or (
            bool(named) and (len(tops) > _MOST_TYPED or columns.sheet.from_json)
        )
        are_comments |= self.platform == "youtube" and "title" not in columns
        if _FILE_OF_COMMENTS.match(self._file) and not has_threads:
            are_comments |= "title" not in columns and not any(row.link for row in tops)
        several = len({row.thread for row in tops}) < len(tops)
        if "source_text" in columns or (are_comments and several and "label" not in columns):
            kind = "comments"
        elif has_threads or len(self.rows) == 1:
            return "posts"
        elif are_linked:
            # In a person's own table, a reply to an absent post still belongs to the one source.
            return "thread" if len(tops) == 1 and not self.platform else "posts"
        else:
            kind = "posts" if self._look_separate() else "thread"
        if not has_threads and "source_text" not in columns:
            self.notes.append(f"No column says which thread a row is in, so {_AS_READ[kind]}.")
        return kind

    def _look_separate(self) -> bool:
        """Whether rows that nothing links are what a search gives, rather than one conversation."""
        columns = self.columns
        if "label" in columns or columns.sheet.from_json or len(self.rows) > _MOST_TYPED:
            return True
        if names_a_post(columns.name("id")) or self.has_own_ids or "replies" in columns:
            return True
        if all(row.link or is_long_number(row.id or "") for row in self.rows):
            return True
        return not _OF_SEPARATE_POSTS.isdisjoint(map(bare_name, columns.sheet.header))

    def _threads_name_sources(self) -> bool:
        """Whether a row's thread is its source's id, rather than a name such as "bridge"."""
        name = self.columns.name("thread")
        if self.columns.row_kind == "thread":
            return False
        if self.row_kind == "comments" or not name or bare_name(name) in _SOURCE_IDS:
            return True
        if names_a_post(name) or (self.columns.collector and self.columns.collector.rows):
            return True
        threads = {
            row.thread for row in self.rows if row.thread and not is_serial_number(row.thread)
        }
        if any(row.id in threads or row.parent in threads for row in self.rows):
            return True
        are_ids = self.has_own_ids and bare_name(name) not in _THREAD_NAMES
        return bool(threads) and (are_ids or all(map(is_long_number, threads)))

    def _fill_ids(self, names_sources: bool) -> None:
        """Rows with no id are numbered, and nested ones answer the record that they are in."""
        sheet = self.columns.sheet
        if "thread" not in self.columns and "source_text" in self.columns:
            for row in self.rows:
                # Named by its words, so that another file's source cannot be taken for it.
                words = row.cells.get("source_text", "").encode()
                row.thread = f"post-{hashlib.sha256(words).hexdigest()[:12]}"
        elif not names_sources and "parent" not in self.columns:
            for above, row in zip(self.rows, self.rows[1:], strict=False):
                row.thread = row.thread or above.thread  # merged cells

        prefix = "row-" if any(row.id for row in self.rows) else ""
        in_thread: Counter[str] = Counter()
        containers = set(sheet.inside.values())
        by_number = {row.number: row for row in self.rows}
        said_to_be_posts = self._said_to_be_posts()
        for position, row in enumerate(self.rows, 1):
            if row.id is None and row.thread and names_sources and row.number in said_to_be_posts:
                row.id = row.thread
            elif (
                row.id is None
                and "id" in self.columns
                and names_sources
                and row.thread
                and not row.parent
                and (not sheet.from_json or row.number in containers)
            ):
                row.id = row.thread  # the post's own row, among its comments
            elif row.id is None and "id" in self.columns and not sheet.from_json:
                raise InputError(f"Row {row.number}: The post has no id. Give each row one.")
            elif row.id is None and row.thread and names_sources:
                in_thread[row.thread] += 1
                row.id = f"{row.thread}-{in_thread[row.thread]}"
            row.id = row.id or f"{prefix}{position}"
            if container := by_number.get(sheet.inside.get(row.number, 0)):
                row.parent = row.parent or container.id
                row.thread = row.thread or container.thread

    def _said_to_be_posts(self) -> set[int]:
        """The rows that a `type` column marks as posts, where it marks others as comments."""
        sheet = self.columns.sheet
        at = column_named(sheet.header, "type")
        kinds = {} if at is None else {number: cells[at].lower() for number, cells in sheet.rows}
        if "comment" not in kinds.values():
            return set()
        return {number for number, kind in kinds.items() if kind in ("post", "submission")}

    def _use_reddit_names(self, names_sources: bool) -> None:
        """Reddit's ids start with their kind, though a table leaves that off in some columns."""
        ids = {row.id for row in self.rows}
        for row in self.rows:
            source = reddit.full_name(row.thread, "t3_") if row.thread and names_sources else None
            if self.has_own_ids:
                is_source = not row.parent and source in (None, row.id, f"t3_{row.id}")
                is_source &= self.row_kind != "comments" or source is not None
                row.id = reddit.full_name(row.id, "t3_" if is_source else "t1_")
                if row.parent:
                    in_base_ten = (
                        row.parent.isdigit() and row.parent != row.thread and row.parent not in ids
                    )
                    row.parent = reddit.parent_name(
                        int(row.parent) if in_base_ten else row.parent, source
                    )
                row.thread = source or row.thread
        names = {row.id for row in self.rows}
        for row in self.rows if self.has_own_ids else ():
            if row.parent and row.parent not in names and f"t3_{row.parent[3:]}" in names:
                row.parent = f"t3_{row.parent[3:]}"

    def _tell_ids_apart(self, names_sources: bool) -> None:
        """An id with different texts repeats between threads, or is a question for the user."""
        ids = {row.id for row in self.rows}
        if self.has_own_ids:
            # Copies of a post differ where it was edited or cut, which is seldom.
            if len({(row.id, row.cells.get("text")) for row in self.rows}) > 2 * len(ids):
                raise self._ask_about(self._first_clash())
            return
        if names_sources and any(
            row.thread != row.id and row.id in self._serial_sources for row in self.rows
        ):
            for row in self.rows:  # posts and comments are each numbered from 1
                row.thread = row.thread and f"post-{row.thread}"
        if len(ids) == len(self.rows):
            return
        if (
            len({(row.id, row.thread) for row in self.rows if row.thread}) > len(ids)
            or self._first_clash()
        ):
            scope = ""
            has_threads = any(row.thread for row in self.rows)
            tops = self._tops()
            restarts = "parent" in self.columns and len({row.id for row in tops}) < len(tops)
            for row in self.rows:
                if has_threads:
                    scope = row.thread or scope
                elif restarts and not row.parent:
                    scope = str(row.number)
                row.scope = scope
        if clash := self._first_clash():
            raise self._ask_about(clash)

    @cached_property
    def _serial_sources(self) -> set[str]:
        return {row.thread for row in self.rows if row.thread and is_serial_number(row.thread)}

    def _first_clash(self) -> tuple[Row, Row] | None:
        first: dict[tuple[str, str | None], Row] = {}
        for row in self.rows:
            other = first.setdefault((row.scope, row.id), row)
            if any(
                other.cells.get(field) != row.cells.get(field)
                for field in ("text", "user", "handle")
            ):
                return other, row
        return None

    def _ask_about(self, clash: tuple[Row, Row] | None) -> InputError:
        assert clash
        first, second = clash
        kind = "Records" if self.columns.sheet.from_json else "Rows"
        return self.columns.sheet.ask(
            f"{kind} {first.number} and {second.number} are different posts with the same id, "
            f"'{first.id}'.",
            "Give each post its own id, or name the column that holds the id or the thread",
            "id=NAME, or thread=NAME",
        )

    def _place(self, names_sources: bool) -> None:
        above_all = f"above-{min(str(row.id) for row in self.rows)}"
        unplaced = 0
        for row in self.rows:
            if row.thread:
                row.source, row.group = (row.thread, None) if names_sources else (None, row.thread)
            elif self.row_kind == "thread":
                row.group = above_all
            elif self.row_kind == "comments" and not row.parent:
                row.source = above_all
            elif not row.parent and row.says("is_reply"):
                row.source = f"above-{row.id}"
                unplaced += 1
        if unplaced:
            self.notes.append(
                "Replies whose parent the table does not name, each now in a thread of its own: "
                f"{unplaced:,}."
            )


def _id_in(cell: str | None) -> str | None:
    """A link stands for the id in it. Bluesky's `at://` addresses are its ids."""
    link = parse_permalink(cell)
    return link.id if link and not str(cell).startswith("at://") else cell_id(cell)


def _same_post(post_id: str | None, link: Permalink | None) -> bool:
    return bool(post_id and link and re.split("^t[13]_|/", post_id)[-1] == link.id.split("/")[-1])
