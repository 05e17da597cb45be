"""A table of posts or claims, from its rows to what the import pools."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from rumorcore.core.errors import ColumnsError, InputError
from rumorcore.ingest.pool import Found
from rumorcore.ingest.report import ADVERTS, EMPTY, Failure, Report, listed
from rumorcore.ingest.sources import Options
from rumorcore.ingest.tables.claims import read_claims
from rumorcore.ingest.tables.columns import POSTS
from rumorcore.ingest.tables.placing import place
from rumorcore.ingest.tables.post_columns import PostColumns, holds_verdicts
from rumorcore.ingest.tables.posts import PostMaker
from rumorcore.ingest.tables.questions import questions, unresolved_parents
from rumorcore.ingest.tables.rows import DATE_FIELDS, is_yes
from rumorcore.ingest.tables.sheet import Sheet
from rumorcore.ingest.values import Values, settled_order

SAMPLE_ROWS = 300
_SHAPES = re.compile(r"(?P<date>\d+[/.-]\d+[/.-]\d+.*)|(?P<number>[\d.,]+)|(?P<link>http\S+)")
_SPREAD_REPLY = re.compile(r".*(?:comments|replies)[/.]\d+[/.]text", re.IGNORECASE)
_NOT_ISO = re.compile(r"\d\d?[/.-]\d\d?[/.-]\d\d")


@dataclass(frozen=True)
class Table:
    name: str
    sheet: Sheet
    options: Options

    @cached_property
    def columns(self) -> PostColumns:
        return PostColumns(self.sheet, POSTS, self.options.columns)

    @property
    def is_of_claims(self) -> bool:
        return "claim" in self.columns and "parent" not in self.columns

    @property
    def holds_cases(self) -> bool:
        try:
            return "text" in self.columns or "claim" in self.columns
        except ColumnsError:
            return False

    def sample(self) -> "Table":
        """Its first rows, for a preview, with any order of day and month that the rest settle."""
        first, options = self.sheet.first(SAMPLE_ROWS), self.options
        if not options.date_order and len(self.sheet.rows) > SAMPLE_ROWS:
            width = range(len(first.header))
            dated = [at for at in width if any(map(_NOT_ISO.match, first.column(at)))]
            order = settled_order(cell for at in dated for cell in self.sheet.column(at))
            options = replace(options, date_order=order)
        return Table(self.name, first, options)

    def read(self, report: Report) -> Iterator[Found]:
        found: list[Found]
        try:
            if not self.sheet.rows:
                raise InputError("The table has a header but no rows.")
            if self.is_of_claims:
                found = list(read_claims(self.columns, self.options.date_order))
            else:
                found = self._posts(report)
        except InputError as error:
            found = [Failure("", error)]
        else:
            report.add_mapping(self.name, self.columns.describe(), self.columns.mapping())
            self._note(report, *self.sheet.notes)
        for item in found:
            yield item.within(self.name) if isinstance(item, Failure) else item

    def _posts(self, report: Report) -> list[Found]:
        columns, sheet = self.columns, self.sheet
        if question := next(questions(columns), None):
            raise question
        failed = self._shifted_rows() | self._rows_without_ids()
        rows = [(number, cells) for number, cells in columns.rows() if number not in failed]
        if columns.collector and columns.collector.mend:
            columns.collector.mend([cells for _, cells in rows])
        # Scrapers leave a row for each page that failed, with only columns of their own filled.
        kept = [own for own in rows if own[1] and not is_yes(own[1], "is_advert")]
        empty = sum(not cells for _, cells in rows)
        if not kept and not failed:
            raise InputError("No row holds a post.")
        if not kept:
            return list(failed.values())
        fields = [field for field in DATE_FIELDS if field in columns]
        values = Values(self.options.date_order, (r.get(f) for _, r in kept for f in fields))
        placed = place(columns, kept, values)
        builders = PostMaker(columns, placed, values).builders(self.name)
        builders[0].records += len(rows) - len(kept)
        builders[0].set_aside += Counter({EMPTY: empty, ADVERTS: len(rows) - len(kept) - empty})
        builders[0].question = unresolved_parents(columns, placed)
        if builders[0].question and builders[1:]:
            raise builders[0].question
        report.records += len(failed)
        report.refused += len(failed)

        if short := [number for number in sheet.widths if number not in failed]:
            self._note(report, f"Row {listed(short)}: The last cells are missing, so are empty.")
        if spread := next(filter(_SPREAD_REPLY.fullmatch, sheet.header), None):
            what = f"The replies in columns such as '{spread}' were not read"
            self._note(report, f"{what}. Export it as JSON.")
        if holds_verdicts(sheet.header) and "label" not in columns.chosen:
            self._note(report, "Its column 'label' holds rumorcore's verdicts, and was not read.")
        if alone := sum(row.source == f"above-{row.id}" for row in placed.rows):
            what = "Replies whose parent the table does not name, each now in a thread of its own"
            self._note(report, f"{what}: {alone:,}.")
        self._note(report, *values.notes())
        return [*failed.values(), *builders]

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
