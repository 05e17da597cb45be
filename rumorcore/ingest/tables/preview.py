"""What a table's first rows would give under some choices."""

from dataclasses import dataclass, replace

from rumorcore.core import Case
from rumorcore.core.errors import RumorcoreError
from rumorcore.ingest.pool import pooled
from rumorcore.ingest.report import Failure, Report
from rumorcore.ingest.sources import Options
from rumorcore.ingest.tables.table import Table


@dataclass(frozen=True)
class Preview:
    cases: list[Case]
    error: RumorcoreError | None
    """The first question or failure."""
    summary: str


def preview_of(table: Table, options: Options) -> Preview:
    report = Report()
    items = list(pooled(replace(table, options=options).read(report), report))
    cases = [item for item in items if not isinstance(item, Failure)]
    for case in cases:
        report.add(case)
    error = next((item.error for item in items if isinstance(item, Failure)), None)
    return Preview(cases, error, report.summary)
