"""Makes the ids of a table's rows whole and distinct."""

from collections import Counter
from itertools import pairwise

from rumorcore.core.identity import digest
from rumorcore.ingest.platforms import reddit
from rumorcore.ingest.tables import ids
from rumorcore.ingest.tables.post_columns import PostColumns
from rumorcore.ingest.tables.rows import Row, content_id


def fill_ids(columns: PostColumns, rows: list[Row], kind: str, names_sources: bool) -> None:
    """Rows with no id get one from their content. A nested record answers the one that it is in."""
    sheet = columns.sheet
    if "thread" not in columns and ("source_text" in columns or "source_title" in columns):
        for row in rows:
            row.thread = (
                f"post-{digest(row.cells.get('source_title'), row.cells.get('source_text'))}"
            )
    elif not names_sources and "parent" not in columns:
        for above, row in pairwise(rows):
            row.thread = row.thread or above.thread  # merged cells

    by_number, containers = {row.number: row for row in rows}, set(sheet.inside.values())
    has_types = any(row.cells.get("type", "").lower() == "comment" for row in rows)
    copies: Counter[str] = Counter()
    first_of: dict[str, Row] = {}
    for row in rows:
        if container := by_number.get(sheet.inside.get(row.number, 0)):
            row.parent, row.thread = row.parent or container.id, row.thread or container.thread
        if row.id:
            continue
        is_source = has_types and row.cells.get("type", "").lower() in ("post", "submission")
        if "id" in columns and not row.parent:
            is_source |= not sheet.from_json or row.number in containers
        if is_source and row.thread and names_sources:
            row.id = row.thread  # the post's own row, among its comments
            continue
        if "id" in columns and not sheet.from_json:
            raise sheet.ask(
                f"Row {row.number}: The post has no id in '{columns.name('id')}'.",
                "Give each row one, or say which column holds the ids, if any",
                "id=NAME or id=",
            )
        name = content_id(row.cells, row.time, row.parent or row.thread)
        copies[name] += 1
        row.id = name if copies[name] == 1 else f"{name}-{copies[name]}"
        # With neither ids nor times, only the order of the rows shows which is the source.
        if not names_sources or kind == "thread":
            first = first_of.setdefault(row.thread, row)
            if (row.thread or kind == "thread") and row is not first and not first.time:
                row.parent = row.parent or first.id


def use_reddit_names(rows: list[Row], kind: str, names_sources: bool) -> None:
    """Reddit's ids start with their kind, though a table leaves that off in some columns."""
    bare = {row.id for row in rows}
    for row in rows:
        source = reddit.full_name(row.thread, "t3_") if row.thread and names_sources else None
        is_source = not row.parent and source in (None, row.id, f"t3_{row.id}")
        is_source &= kind != "comments" or source is not None
        row.id = reddit.full_name(row.id, "t3_" if is_source else "t1_")
        if row.parent:
            is_number = row.parent.isdigit() and row.parent != row.thread and row.parent not in bare
            row.parent = reddit.parent_name(int(row.parent) if is_number else row.parent, source)
        row.thread = source or row.thread
    names = {row.id for row in rows}
    for row in rows:
        if row.parent not in names and f"t3_{row.parent[3:]}" in names:
            row.parent = f"t3_{row.parent[3:]}"


def tell_ids_apart(
    columns: PostColumns, rows: list[Row], own_ids: bool, names_sources: bool
) -> None:
    """Ids may start again in each thread. Otherwise two posts with one id are a question."""
    distinct = {row.id for row in rows}
    if own_ids:
        # Copies of a post differ where it was edited or cut, which is seldom.
        if len({(row.id, row.cells.get("text")) for row in rows}) <= 2 * len(distinct):
            return
    else:
        numbers = {row.thread for row in rows if names_sources and ids.is_serial_number(row.thread)}
        if any(row.thread != row.id and row.id in numbers for row in rows):
            for row in rows:  # posts and comments are each numbered from 1
                row.thread = row.thread and f"post-{row.thread}"
        if len(distinct) == len(rows):
            return
        if len({(row.id, row.thread) for row in rows if row.thread}) > len(distinct) or _clash(
            rows
        ):
            _separate_scopes(columns, rows)
    if clash := _clash(rows):
        first, second = clash
        raise columns.sheet.ask(
            f"{'Records' if columns.sheet.from_json else 'Rows'} {first.number} and "
            f"{second.number} are different posts with the same id, '{first.id}', in "
            f"'{columns.name('id') or columns.name('url')}'.",
            "Give each post its own id, or name the column that holds the id or the thread",
            "id=NAME, thread=NAME or id=",
        )


def _separate_scopes(columns: PostColumns, rows: list[Row]) -> None:
    has_threads = any(row.thread for row in rows)
    tops = [row.id for row in rows if not row.parent]
    restarts = "parent" in columns and len(set(tops)) < len(tops)
    scope = ""
    for row in rows:
        if has_threads:
            scope = row.thread or scope
        elif restarts and not row.parent:
            scope = str(row.number)
        row.scope = scope


def _clash(rows: list[Row]) -> tuple[Row, Row] | None:
    first: dict[tuple[str, str], Row] = {}
    for row in rows:
        other = first.setdefault((row.scope, row.id), row)
        if any(other.cells.get(own) != row.cells.get(own) for own in ("text", "user", "handle")):
            return other, row
    return None
