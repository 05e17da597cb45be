"""The tables in a DataFrame, or in a file that can only be a table, such as one of labels."""

import csv
import io
import unicodedata
from pathlib import Path
from typing import Any

from rumorcore.ingest.sources import Options, Upload, is_zip, open_source, open_zip
from rumorcore.ingest.tables.columns import POSTS
from rumorcore.ingest.tables.delimited import delimited_rows, delimited_sheet
from rumorcore.ingest.tables.kinds import TableKind
from rumorcore.ingest.tables.sheet import Sheet, distinct_names
from rumorcore.ingest.tables.workbook import workbook_rows, workbook_sheets


def read_sheets(source: Path | Upload, options: Options, kind: TableKind = POSTS) -> list[Sheet]:
    """A CSV or TSV file's one table, or a workbook's visible sheets."""
    with open_source(source) as stream:
        if is_zip(stream):
            return workbook_sheets(open_zip(stream), options.columns, kind)[0]
        options = options.for_stream(stream)
        text = unicodedata.normalize("NFC", options.document(options.lines(stream)))
        return [delimited_sheet(text, options.columns, kind)]


def read_grids(source: Path | Upload, options: Options) -> dict[str, list[list[str]]]:
    """Every row of each sheet, titles and totals included. A CSV file's one sheet has no name."""
    with open_source(source) as stream:
        if is_zip(stream):
            sheets = workbook_rows(open_zip(stream), as_shown=True)[0]
        else:
            options = options.for_stream(stream)
            sheets = {"": delimited_rows(options.document(options.lines(stream)), {})}
    return {name: [cells for _, cells in rows] for name, rows in sheets.items() if rows}


def frame_sheet(frame: Any) -> Sheet:
    """A DataFrame, as the CSV that it would write. An index is a column if it has a name."""
    text = frame.to_csv(header=False, index=any(frame.index.names))
    names = [*(frame.index.names if any(frame.index.names) else ()), *frame.columns]
    header = [".".join(map(str, own)) if isinstance(own, tuple) else str(own) for own in names]
    lines = csv.reader(io.StringIO(unicodedata.normalize("NFC", text), newline=None))
    rows = [(at, [cell.strip() for cell in cells]) for at, cells in enumerate(lines, 1)]
    return Sheet(distinct_names(header), [row for row in rows if any(row[1])])
