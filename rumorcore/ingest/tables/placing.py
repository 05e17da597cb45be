"""Gives each row of a table its id, its parent and its thread."""

import re
from dataclasses import dataclass

from rumorcore.core.errors import InputError
from rumorcore.core.fields import is_blank
from rumorcore.core.identity import digest
from rumorcore.ingest.permalinks import Permalink, parse_permalink
from rumorcore.ingest.platforms import reddit
from rumorcore.ingest.tables import ids, row_ids
from rumorcore.ingest.tables.columns import names_a_comment, names_a_post
from rumorcore.ingest.tables.kinds import Cells, bare_name, bare_names
from rumorcore.ingest.tables.post_columns import PostColumns, holds_verdicts
from rumorcore.ingest.tables.rows import Row, author_of, moment_of, says
from rumorcore.ingest.values import Values

_THREAD_NAMES = bare_names("thread conversation cascade cascade_id")
_SOURCE_IDS = bare_names("link_id root_id root_uri reply_root to_root_post_uri")
_YOUTUBE_COMMENT = re.compile(r"Ug[\w-]{18}AaABAg.*")


@dataclass(frozen=True)
class Placed:
    rows: list[Row]
    platform: str | None
    kind: str
    """One of `columns.ROW_KINDS`."""
    has_platform_ids: bool
    """Whether a repeated id is a copy of one post, in this file or any other."""


def place(columns: PostColumns, numbered: list[tuple[int, Cells]], values: Values) -> Placed:
    ids.restore_references([cells for _, cells in numbered])
    rows = [_row(number, cells, columns, values) for number, cells in numbered]
    platform = columns.sheet.platform or _platform(columns, rows)
    _read_links(columns, rows)
    ids.check_digits_kept(row.id for row in rows)
    own_ids = _has_platform_ids(columns, rows, platform)
    _resolve_parents(rows, platform)
    kind = _row_kind(columns, rows, platform)
    names_sources = _threads_name_sources(columns, rows, kind, own_ids)
    row_ids.fill_ids(columns, rows, kind, names_sources)
    if platform == "reddit" and own_ids:
        row_ids.use_reddit_names(rows, kind, names_sources)
    row_ids.tell_ids_apart(columns, rows, own_ids, names_sources)
    _assign_threads(rows, kind, names_sources)
    return Placed(rows, platform, kind, own_ids)


def _row(number: int, cells: Cells, columns: PostColumns, values: Values) -> Row:
    where = columns.sheet.place(number)
    try:
        post, parent, thread = (ids.id_in(cells.get(own)) for own in ("id", "parent", "thread"))
        time = values.time(moment_of(cells), where)
    except InputError as error:
        raise InputError(f"{where}: {error.cause}", error.remedy) from error
    return Row(number, cells, parse_permalink(cells.get("url")), time, post, parent, thread)


def _platform(columns: PostColumns, rows: list[Row]) -> str | None:
    """The collector's, or else the one that the rows' own ids and links belong to."""
    if columns.collector and columns.collector.platform:
        return columns.collector.platform
    if any(reddit.FULL_NAME.fullmatch(row.parent or row.thread) for row in rows):
        return "reddit"
    if any(_YOUTUBE_COMMENT.fullmatch(row.id) for row in rows):
        return "youtube"
    fields = [field for field in ("id", "thread", "source_url") if field in columns]
    links = [row.link for row in rows]
    links += [parse_permalink(r.cells.get(field)) for r in rows if not r.link for field in fields]
    platforms = {link.platform for link in links if link}
    return platforms.pop() if len(platforms) == 1 else None


def _read_links(columns: PostColumns, rows: list[Row]) -> None:
    """A link gives the post's id, and a link to a comment gives the post that it is under."""
    linked = [(row, row.link) for row in rows if row.link]
    texts = {(link.id, row.cells.get("text")) for row, link in linked}
    are_distinct = len(texts) == len(dict(texts))
    for row, link in linked:
        if "id" not in columns and are_distinct:
            row.id = row.id or link.id
        if link.source and "thread" not in columns and _is_link_to(row.id, link):
            row.thread = link.source


def _is_link_to(post_id: str, link: Permalink | None) -> bool:
    return bool(link and re.split("^t[13]_|/", post_id)[-1] == link.id.split("/")[-1])


def _has_platform_ids(columns: PostColumns, rows: list[Row], platform: str | None) -> bool:
    if not all(row.id for row in rows):
        return False
    if columns.collector and "id" in columns.collector.columns:
        return platform == "reddit" or not all(ids.is_serial_number(row.id) for row in rows)
    # Copies of a post can differ in their text, but not in their author or thread too.
    first: dict[str, Row] = {}
    for row in rows if platform else ():
        if (other := first.setdefault(row.id, row)) is row:
            continue
        authors = {author_of(other.cells), author_of(row.cells)} - {""}
        differs = other.thread != row.thread or len(authors) > 1
        if differs and other.cells.get("text") != row.cells.get("text"):
            return False
    if platform in ("reddit", "youtube") and any(re.search("[a-z]", row.id) for row in rows):
        return True
    return bool(platform) and all(
        ids.is_platform_id(r.id) or _is_link_to(r.id, r.link) for r in rows
    )


def _resolve_parents(rows: list[Row], platform: str | None) -> None:
    """A table can give its ids in one form, and its parents as links."""
    own = {row.id for row in rows}
    aliases = {
        name.rpartition("/")[2]: name for r in rows for name in (r.thread, r.id) if "at://" in name
    }
    aliases |= {r.link.id if r.link else r.cells["url"]: r.id for r in rows if "url" in r.cells}
    for row in rows:
        if row.parent not in own:
            is_none = row.parent.lower() in ids.NO_PARENT
            row.parent = "" if is_none else aliases.get(row.parent) or row.parent
        if row.parent == row.id:
            row.parent = ""
        if platform == "youtube" and not row.parent and "." in row.id:
            row.parent = row.id.partition(".")[0]  # a reply's id starts with its parent's


def _row_kind(columns: PostColumns, rows: list[Row], platform: str | None) -> str:
    sheet, collector = columns.sheet, columns.collector
    if kind := columns.chosen.get("rows") or (collector and collector.rows) or sheet.row_kind:
        return kind
    if "source_text" in columns or "source_title" in columns:
        return "comments"
    tops = [row for row in rows if not row.parent and row.number not in sheet.inside]
    are_comments = columns.of_comments or (platform == "youtube" and "title" not in columns)
    if any(row.thread for row in rows):
        are_several = len({row.thread for row in tops}) < len(tops)
        return "comments" if are_comments and are_several and "label" not in columns else "posts"
    if len(tops) < 2 and len(rows) > 1 and not platform:
        return "thread"  # a reply to an absent post still belongs with the one source
    if len(tops) < 2 or sheet.inside or _in_most(rows, "label") or holds_verdicts(sheet.header):
        return "posts"
    if not are_comments and ("parent" in columns or _are_separate(columns, rows)):
        return "posts"
    raise sheet.ask(
        f"Nothing shows whether its {len(rows):,} rows are one thread or many.",
        "Say whether they are separate posts, one thread or the comments on one post, or which "
        "column names each row's thread",
        "rows=posts, rows=thread, rows=comments or thread=NAME",
    )


def _in_most(rows: list[Row], field: str) -> bool:
    return 2 * sum(not is_blank(row.cells.get(field)) for row in rows) > len(rows)


def _are_separate(columns: PostColumns, rows: list[Row]) -> bool:
    """Whether each row has a link, a title or an id of the kind that a source post has."""
    # An export that has lost a column may have lost its parents.
    is_altered = not columns.collector and columns.kind.collector_of(columns.sheet.header, 1)
    if is_altered or names_a_comment(columns.name("text")):
        return False
    if names_a_post(columns.name("id")) or all(row.id.startswith(("at://", "t3_")) for row in rows):
        return True
    return _in_most(rows, "url") or _in_most(rows, "title")


def _threads_name_sources(columns: PostColumns, rows: list[Row], kind: str, own_ids: bool) -> bool:
    """Whether a row's thread is its source's id, rather than a name such as "bridge"."""
    name = columns.name("thread")
    if columns.chosen.get("rows") == "thread":
        return False
    if kind == "comments" or not name or bare_name(name) in _SOURCE_IDS or names_a_post(name):
        return True
    if columns.collector or columns.links_to_posts(columns.found["thread"][0]):
        return True
    threads = {row.thread for row in rows if row.thread and not ids.is_serial_number(row.thread)}
    if any(row.id in threads or row.parent in threads for row in rows):
        return True
    are_ids = own_ids and bare_name(name) not in _THREAD_NAMES
    return bool(threads) and (are_ids or all(map(ids.is_platform_id, threads)))


def _assign_threads(rows: list[Row], kind: str, names_sources: bool) -> None:
    # Named after the earliest row, so that it is the same when later comments are added.
    first = min(rows, key=lambda r: (bool(r.parent), r.time is None, r.time, len(r.id), r.id))
    above_all = f"above-{digest(first.id, first.cells.get('text'))}"
    for row in rows:
        if row.thread:
            row.source, row.group = (row.thread, "") if names_sources else ("", row.thread)
        elif kind == "thread":
            row.group = above_all
            if not row.parent and row.id != first.id and row.scope == first.scope:
                row.parent = first.id
        elif kind == "comments" and not row.parent:
            row.source = above_all
        elif not row.parent and says(row.cells, "is_reply"):
            row.source = f"above-{row.id}"
