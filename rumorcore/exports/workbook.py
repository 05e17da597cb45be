"""Tables as xlsx, in which text stays text: no id is rounded, and nothing is run or cut."""

import io
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import xlsxwriter

_CELL_CHARACTERS = 16_000  # a cell holds 32,767 UTF-16 units, and an emoji takes two
_WIDEST = 60


def workbook(title: str, columns: Sequence[str], rows: Sequence[Mapping[str, Any]]) -> bytes:
    """A text too long for one cell goes on in further columns, after the others."""
    cells = {name: [row.get(name) for row in rows] for name in columns}
    for name in columns:
        cells.update(_split(name, cells[name]))
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        sheet = book.add_worksheet(title)
        as_text, bold = book.add_format({"num_format": "@"}), book.add_format({"bold": True})
        for column, (name, values) in enumerate(cells.items()):
            # What is typed there later is text too, or a label "false" would become FALSE.
            is_text = all(value is None or isinstance(value, str) for value in values)
            width = min(max(len(str(value or "")) for value in [name, *values]) + 3, _WIDEST)
            sheet.set_column(column, column, width, as_text if is_text else None)
            sheet.write_string(0, column, name, bold)
            for row, value in enumerate(values, 1):
                if isinstance(value, str):
                    sheet.write_string(row, column, value, as_text)
                elif value is not None:
                    sheet.write(row, column, value)
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, len(rows), len(cells) - 1)
    return file.getvalue()


def _split(name: str, values: list[Any]) -> Iterator[tuple[str, list[Any]]]:
    longest = max((len(value) for value in values if isinstance(value, str)), default=0)
    if longest <= _CELL_CHARACTERS:
        return
    for part, start in enumerate(range(0, longest, _CELL_CHARACTERS), 1):
        pieces = [str(value or "")[start : start + _CELL_CHARACTERS] or None for value in values]
        yield (f"{name} (part {part})" if start else name), pieces
