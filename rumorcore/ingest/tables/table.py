"""A table of posts or claims: a collector's, a researcher's script's, or a person's own."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from rumorcore.core.errors import ColumnsError, InputError
from rumorcore.ingest.pool import Found
from rumorcore.ingest.report import EMPTY, Failure, Report, listed
from rumorcore.ingest.sources import Options
from rumorcore.ingest.tables.claims import read_claims
from rumorcore.ingest.tables.matching import Columns
from rumorcore.ingest.tables.placing import Placement
from rumorcore.ingest.tables.posts import PostReader
from rumorcore.ingest.tables.sheet import Sheet

SAMPLE_ROWS = 300
_SHAPES = re.compile(r"(?P<date>\d+[/.-]\d+[/.-]\d+.*)|(?P<number>[\d.,]+)|(?P<link>http\S+)")


@dataclass(frozen=True)
class Table:
    name: str
    sheet: Sheet
    options: Options

    @cached_property
    def columns(self) -> Columns:
        return Columns(self.sheet, self.options.columns)

    @property
    def holds_cases(self) -> bool:
        try:
            return "text" in self.columns or "claim" in self.columns
        except ColumnsError:
            return False

    def sample(self) -> "Table":
        """Its first rows, which are enough for a preview."""
        return replace(self, sheet=self.sheet.first(SAMPLE_ROWS))

    def read(self, report: Report) -> Iterator[Found]:
        try:
            if not self.sheet.rows:
                raise InputError("The table has a header but no rows.")
            is_of_claims = "claim" in self.columns and "parent" not in self.columns
            found: list[Found] = (
                list(read_claims(self.columns, self.options.date_order))
                if is_of_claims
                else self._posts(report)
            )
        except InputError as error:
            found = [Failure("", error)]
        else:
            self._note(report, *self.sheet.notes, *self.columns.notes)
        for item in found:
            yield item.within(self.name) if isinstance(item, Failure) else item

    def _posts(self, report: Report) -> list[Found]:
        self._check_columns()
        failed = self._shifted_rows() | self._rows_without_ids()
        rows = [(number, cells) for number, cells in self.columns.rows() if number not in failed]
        # Scrapers leave a row for each page that failed, with only columns of their own filled.
        empty = sum(not cells for _, cells in rows)
        rows = [(number, cells) for number, cells in rows if cells]
        if not rows and not failed:
            raise InputError("No row holds a post.")
        if not rows:
            return list(failed.values())
        placement = Placement(self.columns, rows, self.name)
        reader = PostReader(placement, self.name, self.options.date_order)
        builders = reader.builders()
        builders[0].records += empty
        builders[0].set_aside += Counter({EMPTY: empty})
        assert sum(own.records for own in builders) + len(failed) == len(self.sheet.rows)
        report.records += len(failed)
        report.refused += len(failed)
        if short := [number for number in self.sheet.widths if number not in failed]:
            self._note(
                report, f"Row {listed(short)}: The last cells are missing, and count as empty."
            )
        self._note(report, *placement.notes, *reader.values.notes())
        return [*failed.values(), *builders]

    def _check_columns(self) -> None:
        columns, sheet = self.columns, self.sheet
        if "text" not in columns and not (columns.collector and "id" in columns.settled):
            cause = "No column is named like a post's text."
            if sheet.from_json:
                what = f"from {sheet.platform} " if sheet.platform else ""
                cause = (
                    f"This JSON {what}is in no format that rumorcore knows, and no key is named "
                    "like a post's text."
                )
            raise sheet.ask(cause, "Say which holds the text", "text=NAME")
        if "parent" in columns and "id" not in columns and "url" not in columns:
            cause = "Posts name parents, but no column is named like an id."
            raise sheet.ask(cause, "Say which holds each post's own id", "id=NAME")
        if pair := columns.unnamed_parents():
            raise sheet.ask(
                f"'{pair[1]}' seems to hold each post's parent, as named in '{pair[0]}'.",
                "Say which hold the id and the parent, or that there is no parent",
                f'"id={pair[0]}" --column "parent={pair[1]}", or --column parent=',
            )

    def _rows_without_ids(self) -> dict[int, Failure]:
        """A spreadsheet takes an id that starts with a minus, as YouTube's can, for a formula."""
        keys = [
            at for field in ("id", "parent", "thread") for at in self.columns.found.get(field, ())
        ]
        error = InputError(
            "A spreadsheet has replaced its id with #NAME?. Export the file again, and import its "
            "id columns as text."
        )
        return {
            number: Failure(f"row {number}", error)
            for number, cells in self.sheet.rows
            if any(cells[at] == "#NAME?" for at in keys)
        }

    def _shifted_rows(self) -> dict[int, Failure]:
        """Short rows that lack a cell before their end, so that the rest are in wrong columns."""
        sheet = self.sheet
        if not sheet.widths:
            return {}
        whole = [cells for number, cells in sheet.rows if number not in sheet.widths][:SAMPLE_ROWS]
        usual = [
            Counter(_shape(cell) for cell in column if cell) for column in zip(*whole, strict=True)
        ]
        keys = [at for field in ("id", "parent") for at in self.columns.found.get(field, ())]
        shifted = {}
        for number, cells in sheet.rows if usual else ():
            if number not in sheet.widths:
                continue
            last = sheet.widths[number] - 1
            shape = _shape(cells[last])
            belongs_last = (
                bool(cells[last])
                and usual[-1][shape] > 0
                and usual[last]
                and not usual[last][shape]
            )
            if belongs_last or any(
                " " in cells[at] and not any(" " in own[at] for own in whole) for at in keys
            ):
                error = InputError(
                    f"It has {last + 1} cells of {len(sheet.header)}, and they are under the "
                    "wrong columns. Add the separator that is missing."
                )
                shifted[number] = Failure(f"row {number}", error)
        return shifted

    def _note(self, report: Report, *notes: str) -> None:
        for note in notes:
            report.note(f"{self.name}: {note}")


def _shape(cell: str) -> str | None:
    found = _SHAPES.fullmatch(cell)
    return found.lastgroup if found else None
