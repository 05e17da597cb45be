"""What a table's first rows would give under some choice of columns."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from rumorcore.core import Case
from rumorcore.core.errors import InputError
from rumorcore.ingest.pool import pooled
from rumorcore.ingest.report import Failure, Report, counted
from rumorcore.ingest.tables.matching import ROWS
from rumorcore.ingest.tables.placing import Placement
from rumorcore.ingest.tables.table import Table


@dataclass(frozen=True)
class Preview:
    chosen: dict[str, str]
    """The choices that gave it: the user's, and a column of parents that the reader suggests."""
    columns: dict[str, str]
    """The column of every field that has one, whether chosen or found."""
    collector: str
    rows: int
    items: list[Case | Failure]
    summary: str


def preview_of(table: Table, chosen: Mapping[str, str]) -> Preview:
    table = replace(table, options=replace(table.options, columns=dict(chosen)))
    if pair := table.columns.unnamed_parents():
        return preview_of(table, {**chosen, "id": pair[0], "parent": pair[1]})
    report = Report()
    items = list(pooled(table.read(report), report))
    for item in items:
        if not isinstance(item, Failure):
            report.add(item)
    summary = counted(report.claims, "claim")
    if report.threads:
        summary = f"{counted(report.posts, 'post')} in {counted(report.threads, 'thread')}"
    columns = table.columns
    names = {field: columns.name(field) for field in columns.found}
    names["user"] = names.get("user") or names.get("handle") or names.get("name", "")
    try:
        rows = [row for row in columns.rows() if row[1]]
        names[ROWS] = Placement(columns, rows, table.name).row_kind if rows else ""
    except InputError:
        names[ROWS] = chosen.get(ROWS, "")
    collector = columns.collector.name if columns.collector else ""
    return Preview(dict(chosen), names, collector, len(table.sheet.rows), items, f"{summary}.")
