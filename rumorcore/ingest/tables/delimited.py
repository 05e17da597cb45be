"""CSV and TSV, with any of the usual separators."""

import csv
import re
from collections.abc import Iterator, Mapping
from itertools import islice

from rumorcore.core import limits
from rumorcore.core.errors import InputError
from rumorcore.ingest.tables.columns import POSTS
from rumorcore.ingest.tables.kinds import TableKind
from rumorcore.ingest.tables.sheet import (
    HEADER_WITHIN,
    NumberedCells,
    Sheet,
    find_header,
    sheet_of,
)

_SEPARATORS = ",;\t|"
_EXCEL_HINT = re.compile(r"sep=(.)\n")

csv.field_size_limit(limits.DOCUMENT_BYTES.most)


def delimited_sheet(text: str, chosen: Mapping[str, str], kind: TableKind = POSTS) -> Sheet:
    return sheet_of(delimited_rows(text, chosen, kind), chosen, kind)


def delimited_rows(
    text: str, chosen: Mapping[str, str], kind: TableKind = POSTS
) -> list[NumberedCells]:
    lines = [f"{line}\n" for line in text.removesuffix("\n").split("\n")]
    separator = separator_of(lines, chosen, kind)
    if _EXCEL_HINT.match(text):
        lines[0] = "\n"
    return list(_rows(lines, separator))


def separator_of(lines: list[str], chosen: Mapping[str, str], kind: TableKind = POSTS) -> str:
    """Whichever gives a header with most known names, or else the best grid."""

    def merit(separator: str) -> tuple[int, int, int]:
        rows: list[list[str]] = []
        try:
            for _, cells in islice(_rows(lines, separator), HEADER_WITHIN):
                rows.append(cells)
        except InputError:
            pass  # it is raised again if this separator is the best
        if not rows:
            return 0, 0, 0
        known, at = find_header(rows, chosen, kind)
        width = len(rows[at])
        return known, sum(len(cells) == width > 1 for cells in rows[at:]) * (at < 5), width

    hint = _EXCEL_HINT.match(lines[0])
    return hint[1] if hint else max(_SEPARATORS, key=merit)


def _rows(lines: list[str], separator: str) -> Iterator[NumberedCells]:
    # The line after the last shows whether the file ended inside quotes.
    reader = csv.reader([*lines, "\n"], delimiter=separator, skipinitialspace=True)
    start, width = 0, 0
    for cells in reader:
        own = lines[start : reader.line_num]
        if not own:
            return
        is_closed = reader.line_num <= len(lines)
        if is_closed and not _has_stray_quote(own, separator, width):
            width = len(cells) or width
            if any(cells):
                yield start + 1, [cell.strip() for cell in cells]
        elif _is_grid(own, separator, width) and (is_closed or separator == "\t"):
            for number, line in enumerate(own, start + 1):
                yield number, [cell.strip() for cell in line.split(separator)]
        elif len(own) == 1 and is_closed:
            yield start + 1, [cell.strip() for cell in cells]
        else:
            raise InputError(
                f"A quote that opens in row {start + 1} is never closed. Close it, or save the "
                "file again if it is cut off."
            )
        start = reader.line_num


def _has_stray_quote(lines: list[str], separator: str, width: int) -> bool:
    """Whether a quote that opens a cell is part of its text, as in a file that quotes nothing."""
    if '"' not in lines[0]:
        return False
    if lines[1:] and separator == "\t" and _is_grid(lines, separator, width):
        return True
    cell = rf'(?: *+"(?:[^"]++|"")*+" *+| *+(?!")[^{re.escape(separator)}\n]*+)'
    return not re.fullmatch(rf"{cell}(?:{re.escape(separator)}{cell})*+\n", "".join(lines))


def _is_grid(lines: list[str], separator: str, width: int) -> bool:
    """Whether each line is a whole row when quotes are taken as text."""
    return width > 1 and all(line.count(separator) == width - 1 for line in lines if line.strip())
