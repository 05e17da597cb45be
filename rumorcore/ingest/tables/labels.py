"""A table of labels and events, joined to cases by content id, id or link."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

from rumorcore.core import Cascade, Case
from rumorcore.core.errors import InputError
from rumorcore.core.fields import is_blank, to_label
from rumorcore.core.text.wording import counted
from rumorcore.ingest.permalinks import parse_permalink
from rumorcore.ingest.sources import Options, Upload
from rumorcore.ingest.tables.columns import POSTS
from rumorcore.ingest.tables.files import read_sheets
from rumorcore.ingest.tables.ids import cell_id, check_digits_kept
from rumorcore.ingest.tables.kinds import column_named
from rumorcore.ingest.tables.post_columns import holds_verdicts
from rumorcore.ingest.tables.sheet import Sheet

_KEY_FIELDS = ("id", "thread", "url")
THREAD_KEY = "thread_key"
"""The column of our own downloads that holds `case.key`. A row that has one matches by it alone."""
_NAMED_UNMATCHED = 20
_DRESSING = re.compile(r"^https?://(?:www\.)?|/$|^t[13]_", re.IGNORECASE)
_CONTENT_ID = re.compile(r"[0-9a-f]{16}")
_GUARD = re.compile(r"^'(?=[=+@-])")  # which keeps a spreadsheet from running the cell


def _key(written: str) -> str:
    """A post's own id, which is the same however its link is spelt."""
    link = parse_permalink(written)
    return link.id if link else _DRESSING.sub("", _GUARD.sub("", written))


@dataclass
class _Row:
    name: str
    values: dict[str, str]
    matched: bool = False
    ambiguous: bool = False


@dataclass
class LabelTable:
    """Apply it to every case, then ask for its notes."""

    _rows: dict[str, _Row] = field(default_factory=dict)

    @classmethod
    def read(cls, source: Path | Upload, options: Options | None = None) -> "LabelTable":
        table = cls()
        try:
            sheets = read_sheets(source, replace(options or Options(), columns={}))
            for number, row in _records(sheets):
                table._add(number, row)
        except InputError as error:
            name = source.name if isinstance(source, Upload) else source
            raise InputError(f"{name}: {error.cause}", error.remedy) from error
        return table

    def apply(self, case: Case) -> Case:
        """The case, with the table's label and event in place of its own."""
        row = self._row_of(case)
        return case.model_copy(update=row.values) if row else case

    def given(self, cases: Iterable[Case]) -> dict[str, dict[str, str]]:
        """Labels and events by `case.key`. A row whose id fits several threads gives none."""
        matches: dict[int, dict[str, _Row]] = defaultdict(dict)
        for case in cases:
            if row := self._row_of(case):
                matches[id(row)][case.key] = row
                row.ambiguous = len(matches[id(row)]) > 1
        pairs = (pair for own in matches.values() for pair in own.items())
        return {key: row.values for key, row in pairs if not row.ambiguous}

    def _row_of(self, case: Case) -> _Row | None:
        names = [f"~{case.key}", case.id]
        if isinstance(case, Cascade):
            # Hand-made threads all call their source "1", so its id counts only with no other.
            names += [case.source.url, None if case.id else case.source.id]
        for key in map(_key, filter(None, names)):
            if row := self._rows.get(key):
                row.matched = True
                return row
        return None

    def notes(self) -> list[str]:
        rows, notes = self._rows.values(), []
        for problem, unused in {
            "matched no case": [row for row in rows if not row.matched],
            "went unused, since several threads have that id. Add their links, or fill in a "
            "table from Triage": [row for row in rows if row.ambiguous],
        }.items():
            if names := list(dict.fromkeys(row.name for row in unused)):
                more = ", …" * (len(names) > _NAMED_UNMATCHED)
                shown = ", ".join(names[:_NAMED_UNMATCHED]) + more
                notes.append(f"{counted(len(names), 'label')} {problem}: {shown}")
        return notes

    def _add(self, number: int, cells: dict[str, str]) -> None:
        label = None if is_blank(cells.get("label")) else to_label(cells["label"])
        given = {
            "label": label,
            "event": None if is_blank(cells.get("event")) else _GUARD.sub("", cells["event"]),
        }
        values = {name: value for name, value in given.items() if value}
        if not values:
            return
        names = _names(number, cells)
        if not names:
            raise InputError(f"Row {number} has a label, but no id or link. Add one.")
        row = self._rows.get(_key(names[0])) or _Row(cells.get("id") or names[0], values)
        if label and row.values.get("label", label).casefold() != label.casefold():
            raise InputError(f"Row {number} gives '{names[0]}' a second label. Keep one.")
        row.values = values | row.values
        self._rows.update(dict.fromkeys(map(_key, names), row))


def _names(number: int, cells: dict[str, str]) -> list[str]:
    """A row's ids and link. A rounded id is refused, unless the link can stand for it."""
    if key := _CONTENT_ID.fullmatch(cells.get(THREAD_KEY, "").strip()):
        return [f"~{key[0]}"]
    try:
        return [name for kind in _KEY_FIELDS if (name := cell_id(cells.get(kind)))]
    except InputError as error:
        if cells.get("url"):
            return [cells["url"]]
        raise InputError(f"Row {number}: {error}") from error


def _records(sheets: list[Sheet]) -> list[tuple[int, dict[str, str]]]:
    if holds_verdicts(sheets[0].header):  # our own workbook, whose other sheets hold no labels
        sheets = sheets[:1]
    usable = [(sheet, columns) for sheet in sheets if (columns := _columns(sheet))]
    if not usable:
        raise InputError(
            "A table of labels needs a column named label or event, and one named id or url. "
            f"The columns are: {', '.join(name[:40] for name in sheets[0].header[:30])}."
        )
    records = [
        (number, {name: cells[at] for name, at in columns.items()})
        for sheet, columns in usable
        for number, cells in sheet.rows
    ]
    try:
        check_digits_kept(row.get("id", "") for _, row in records if not row.get(THREAD_KEY))
    except InputError:
        if not all(row.get("url") for _, row in records):
            raise
        return [(number, row | {"id": ""}) for number, row in records]
    return records


def _columns(sheet: Sheet) -> dict[str, int] | None:
    columns = {name: places[0] for name, places in POSTS.usual_columns(sheet.header).items()}
    if holds_verdicts(sheet.header):
        given = column_named(sheet.header, "given_label")
        if given is None or all(map(is_blank, sheet.column(given))):
            raise InputError(
                "These are rumorcore's own verdicts, which cannot be scored against themselves. "
                "Put your own labels in its column given_label, or in a table of their own."
            )
        columns["label"] = given
    if (content_id := column_named(sheet.header, THREAD_KEY)) is not None:
        columns[THREAD_KEY] = content_id
    has_values = "label" in columns or "event" in columns
    return (
        columns
        if has_values and not columns.keys().isdisjoint([*_KEY_FIELDS, THREAD_KEY])
        else None
    )
