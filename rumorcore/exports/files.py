"""Tables as CSV, xlsx and Parquet. Text stays text: no id is rounded, and nothing is run."""

import csv
import io
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from typing import Any

import pandas as pd
import xlsxwriter

from rumorcore.core.errors import LimitError
from rumorcore.core.text.terminal import printable

_FORMULA_STARTS = tuple("=+-@＝＋－＠")
_CELL_CHARACTERS = 16_000  # a cell holds 32,767 UTF-16 units, and an emoji takes two
_SHEET_ROWS = 1_048_575
_WIDEST = 60


def csv_line(cells: Iterable[Any]) -> str:
    """One line, with an apostrophe before any text that a spreadsheet would run."""
    line = io.StringIO()
    # All text is quoted, so that a spreadsheet that splits at semicolons finds no formula either.
    writer = csv.writer(line, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(map(_csv_cell, cells))
    return line.getvalue()


def _csv_cell(cell: Any) -> Any:
    if not isinstance(cell, str):
        return cell.isoformat() if isinstance(cell, datetime) else cell
    text = " ".join(printable(cell).split())
    return f"'{text}" if text.startswith(_FORMULA_STARTS) else text


def as_csv(table: pd.DataFrame) -> bytes:
    """With the byte-order mark by which spreadsheets know UTF-8."""
    rows = zip(*_columns(table).values(), strict=True)
    return "".join(map(csv_line, [table.columns, *rows])).encode("utf-8-sig")


def as_xlsx(sheets: Mapping[str, pd.DataFrame]) -> bytes:
    """A text too long for one cell goes on in further columns, after the others."""
    for title, table in sheets.items():
        if len(table) > _SHEET_ROWS:
            raise LimitError(
                f"The table of {title} has {len(table):,} rows, and a sheet holds "
                f"{_SHEET_ROWS:,}. Take it as Parquet or CSV."
            )
    file = io.BytesIO()
    options = {"in_memory": True, "remove_timezone": True}
    with xlsxwriter.Workbook(
        file, options | {"default_date_format": "yyyy-mm-dd hh:mm:ss"}
    ) as book:
        for title, table in sheets.items():
            _add_sheet(book, title, table)
    return file.getvalue()


def _add_sheet(book: xlsxwriter.Workbook, title: str, table: pd.DataFrame) -> None:
    cells = _columns(table)
    for name in list(cells):
        cells.update(_split(name, cells[name]))
    sheet = book.add_worksheet(title)
    as_text, bold = book.add_format({"num_format": "@"}), book.add_format({"bold": True})
    for column, (name, values) in enumerate(cells.items()):
        # What is typed there later is text too, or a label "false" would become FALSE.
        is_text = all(value is None or isinstance(value, str) for value in values)
        width = min(max(len(str(value or "")) for value in [name, *values]) + 3, _WIDEST)
        sheet.set_column(column, column, width, as_text if is_text else None)
        for row, value in enumerate([name, *values]):
            style = as_text if row else bold
            if not isinstance(value, str):
                sheet.write(row, column, value)
            elif value.startswith("<r>") and value.endswith("</r>"):  # or it is taken for XML
                sheet.write_rich_string(row, column, "<", "r", value[2:], style)
            else:
                sheet.write_string(row, column, value, style)
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, len(table), len(cells) - 1)


def _columns(table: pd.DataFrame) -> dict[str, list[Any]]:
    """Plain values, with None for whatever is missing."""
    plain = table.astype(object).where(table.notna(), None)
    return {str(name): plain[name].tolist() for name in table.columns}


def _split(name: str, values: list[Any]) -> Iterator[tuple[str, list[Any]]]:
    longest = max((len(value) for value in values if isinstance(value, str)), default=0)
    if longest <= _CELL_CHARACTERS:
        return
    for part, start in enumerate(range(0, longest, _CELL_CHARACTERS), 1):
        pieces = [str(value or "")[start : start + _CELL_CHARACTERS] or None for value in values]
        yield (f"{name} (part {part})" if start else name), pieces


def as_file(table: pd.DataFrame, style: str, title: str) -> bytes:
    """`style` is "csv", "xlsx" or "parquet". `title` names a workbook's sheet."""
    if style == "xlsx":
        return as_xlsx({title: table})
    return as_csv(table) if style == "csv" else table.to_parquet(index=False)
