"""An xlsx workbook's visible sheets."""

import unicodedata
import warnings
import zipfile
from collections.abc import Iterator, Mapping
from typing import Any

from rumorcore.core import limits
from rumorcore.core.errors import InputError
from rumorcore.ingest.tables.columns import POSTS
from rumorcore.ingest.tables.kinds import TableKind
from rumorcore.ingest.tables.sheet import NumberedCells, Sheet, sheet_of


def is_workbook(archive: zipfile.ZipFile) -> bool:
    return "xl/workbook.xml" in archive.namelist()


def workbook_sheets(
    archive: zipfile.ZipFile, chosen: Mapping[str, str], kind: TableKind = POSTS
) -> tuple[list[Sheet], list[str]]:
    """The visible sheets that hold anything, and the names of the hidden ones."""
    grids, hidden = workbook_rows(archive)
    return [sheet_of(rows, chosen, kind, name) for name, rows in grids.items()], hidden


def workbook_rows(
    archive: zipfile.ZipFile, as_shown: bool = False
) -> tuple[dict[str, list[NumberedCells]], list[str]]:
    """By sheet. `as_shown` writes percentages and days as a person sees them."""
    from openpyxl import load_workbook

    parts = (part for part in archive.infolist() if not part.filename.startswith("xl/media/"))
    limits.WORKBOOK_BYTES.check(sum(part.file_size for part in parts))
    try:
        with warnings.catch_warnings(action="ignore"):  # of styles and extensions that it skips
            book = load_workbook(archive.fp, read_only=True, data_only=True)
            size = _Size()
            visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            contents = {sheet.title: list(_rows(sheet, size, as_shown)) for sheet in visible}
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever its XML and zip parsers raise
        raise InputError("The workbook is damaged. Save it again as xlsx or CSV.") from error
    sheets = {name: _grid(rows) for name, rows in contents.items() if rows}
    if not sheets:
        raise InputError("The workbook's visible sheets are empty.")
    return sheets, [sheet.title for sheet in book.worksheets if sheet not in visible]


class _Size:
    """A small file can stand for a great many empty cells, or for one long text many times."""

    cells = 0
    characters = 0

    def add(self, cells: int, characters: int) -> None:
        self.cells += cells
        self.characters += characters
        limits.CELLS.check(self.cells)
        limits.WORKBOOK_BYTES.check(self.characters)


def _rows(sheet: Any, size: _Size, as_shown: bool) -> Iterator[tuple[int, dict[int, str]]]:
    """The filled cells of each row, by column."""
    sheet.reset_dimensions()
    rows = (list(map(_shown, cells)) for cells in sheet.rows) if as_shown else sheet.values
    for number, values in enumerate(rows, 1):
        filled = {}
        if values.count(None) < len(values):
            texts = (
                (at, _cell_text(value)) for at, value in enumerate(values) if value is not None
            )
            filled = {at: text for at, text in texts if text}
        size.add(len(values) or 1, sum(map(len, filled.values())))
        if filled:
            yield number, filled


def _grid(rows: list[tuple[int, dict[int, str]]]) -> list[NumberedCells]:
    used = sorted({at for _, filled in rows for at in filled})
    limits.CELLS.check(len(used) * len(rows))
    return [(at, [filled.get(own, "") for own in used]) for at, filled in rows]


def _shown(cell: Any) -> Any:
    if cell.value is not None and cell.is_date:
        return str(cell.value).removesuffix(" 00:00:00")
    is_share = isinstance(cell.value, int | float) and "%" in cell.number_format
    return f"{100 * cell.value:g}%" if is_share else cell.value


def _cell_text(value: Any) -> str:
    if isinstance(value, int | float) and not isinstance(value, bool):
        # A spreadsheet keeps 15 digits, so a longer id has been rounded whatever it shows.
        return f"{value:.2E}" if abs(value) >= 1e15 else str(value).removesuffix(".0")
    return unicodedata.normalize("NFC", str(value).strip())
