"""A CSV, TSV or xlsx file as rows of text under a header."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any, BinaryIO

from rumorcore.readers.tables.columns import check_fields, find_columns
from rumorcore.schema import limits
from rumorcore.schema.errors import ColumnsError, InputError

Rows = Iterable[tuple[int, list[str]]]
"""Each row with its number in the file."""
Candidate = Callable[[], Rows]
"""One way of taking a file apart: a delimiter, or a workbook's sheet."""

_HEADER_WITHIN = 20
_PREVIEW_ROWS = 5
_FOOTER = re.compile(r"(grand )?totals?:?|```", re.IGNORECASE)

csv.field_size_limit(limits.DOCUMENT_BYTES.most)


@dataclass(frozen=True)
class Sheet:
    header: list[str]
    columns: dict[str, int]
    body: Callable[[], Rows]

    def records(self) -> Iterator[tuple[int, dict[str, str]]]:
        """Each row's cells by field, less empty rows, repeats of the header and totals."""
        for number, cells in self.body():
            if any(cells[len(self.header) :]):
                raise InputError(
                    f"Row {number} has more cells than the header. Put quotes around any text "
                    "that contains the separator."
                )
            if not any(cells) or cells == self.header:
                continue
            row = {field: cells[at] for field, at in self.columns.items() if at < len(cells)}
            if row.get("text") or row.get("claim") or not _FOOTER.fullmatch(cells[0]):
                yield number, row

    def ask(self, message: str) -> ColumnsError:
        preview = [cells for _, cells in islice(self.body(), _PREVIEW_ROWS)]
        shown = ", ".join(name[:40] for name in self.header[:30])
        return ColumnsError(f"{message} The columns are: {shown}.", self.header, preview)


def text_candidates(text: str) -> list[Candidate]:
    def split_by(delimiter: str) -> Candidate:
        def rows() -> Rows:
            ended = False

            def lines() -> Iterator[str]:
                nonlocal ended
                yield from io.StringIO(text, newline=None)
                ended = True

            reader = csv.reader(lines(), delimiter=delimiter, skipinitialspace=True)
            start = 1
            for cells in reader:
                if ended:
                    raise InputError(
                        f"A quote that opens in row {start} is never closed. Close it, or save "
                        "the file again if it is cut off."
                    )
                yield start, [cell.strip() for cell in cells]
                start = reader.line_num + 1

        return rows

    return [split_by(delimiter) for delimiter in ",;\t|"]


def workbook_candidates(stream: BinaryIO) -> list[Candidate]:
    from openpyxl import load_workbook

    try:
        book = load_workbook(stream, read_only=True, data_only=True)
        for sheet in book.worksheets:
            sheet.reset_dimensions()
        sheets = [
            [(at, [_cell_text(cell) for cell in row]) for at, row in enumerate(sheet.values, 1)]
            for sheet in book.worksheets
        ]
    except Exception as error:  # openpyxl passes on whatever its XML and zip readers raise
        raise InputError("The workbook is damaged. Save it again as xlsx or CSV.") from error
    return [rows.copy for rows in sheets]


def _cell_text(value: Any) -> str:
    if isinstance(value, int | float) and not isinstance(value, bool):
        # A spreadsheet keeps 15 digits, so a longer id has been rounded whatever it shows.
        return f"{value:.2E}" if abs(value) >= 1e15 else str(value).removesuffix(".0")
    return "" if value is None else str(value).strip()


def find_sheet(candidates: list[Candidate], chosen: Mapping[str, str]) -> Sheet:
    """The split and the header row that give most known columns, or else most columns."""
    check_fields(chosen)
    options = []
    for candidate in candidates:
        try:
            for at, (_, cells) in enumerate(islice(candidate(), _HEADER_WITHIN)):
                columns, filled = find_columns(cells, chosen), sum(map(bool, cells))
                # One known word, as in a title or a post, does not make a header.
                known = len(columns) if len(columns) > 1 or columns.keys() & chosen else 0
                merit = (known, filled, filled == len(columns), -at)
                options.append((merit, candidate, at, cells, columns))
        except InputError:
            continue
    if not options:
        raise InputError("The table is empty, or a quote in its first row is never closed.")
    _, best, header_at, header, columns = max(options, key=lambda option: option[0])
    sheet = Sheet(header, columns, lambda: islice(best(), header_at + 1, None))
    for field, name in chosen.items():
        if name and field not in columns:
            raise sheet.ask(f"There is no column '{name}' to take the {field} from.")
    return sheet
