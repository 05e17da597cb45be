"""Rows of text under a header, whichever kind of file they came from."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from rumorcore.core import limits
from rumorcore.core.errors import ColumnsError, InputError, Remedy
from rumorcore.ingest.report import counted, listed
from rumorcore.ingest.tables.columns import POSTS
from rumorcore.ingest.tables.kinds import TableKind, column_named

NumberedCells = tuple[int, list[str]]

HEADER_WITHIN = 20
_FOOTER = re.compile(r"(grand )?totals?:?|```", re.IGNORECASE)
_NO_NAME = re.compile(r"\d[\d\s:./TZ+-]*|https?://.*|(?:\S+ +){6}.*", re.DOTALL)


@dataclass(frozen=True)
class Sheet:
    header: list[str]
    rows: list[NumberedCells]
    """Each as wide as the header, with its number in the file."""
    name: str = ""
    """Within a workbook."""
    widths: dict[int, int] = field(default_factory=dict)
    """The rows of a text file that had fewer cells than its header, and how many."""
    notes: tuple[str, ...] = ()
    from_json: bool = False
    platform: str | None = None
    """As the file's envelope names it."""
    inside: dict[int, int] = field(default_factory=dict)
    """For a JSON record that was nested in another, the number of that one."""
    row_kind: str = ""
    """One of `ROW_KINDS`, where the rest of the file shows it."""

    def column(self, at: int) -> list[str]:
        return [cells[at] for _, cells in self.rows]

    def place(self, number: int) -> str:
        return f"{'Record' if self.from_json else 'Row'} {number}"

    def first(self, count: int) -> "Sheet":
        return replace(self, rows=self.rows[:count])

    def looks_like_a_table(self) -> bool:
        """For text that could also be a pasted thread."""
        fields = set(map(POSTS.field_named, self.header)) - {""}
        if len(fields) > 1 or POSTS.collector_of(self.header):
            return True
        return len(self.header) > 2 and len(self.rows) > 1 and not (self.widths or self.notes)

    def ask(self, cause: str, advice: str, example: str) -> ColumnsError:
        shown = ", ".join(name[:40] for name in self.header[:30])
        kind = "keys" if self.from_json else "columns"
        return ColumnsError(f"{cause} The {kind} are: {shown}.", Remedy("column", advice, example))


def find_header(
    rows: Sequence[list[str]], chosen: Mapping[str, str], kind: TableKind
) -> tuple[int, int]:
    """How many known names the likeliest header has, and where it is among these first rows."""

    def known(cells: list[str]) -> int:
        named = {
            field
            for field, name in chosen.items()
            if name and field not in kind.choices and column_named(cells, name) is not None
        }
        names = [cell for cell in cells if len(cell) < 60]
        count = len(named | set(map(kind.field_named, names)) - {""})
        count += 2 * bool(kind.collector_of(names))
        # One known word, as in a title or a post, does not make a header.
        return count if count > 1 or named else 0

    counts = [known(cells) for cells in rows]
    if any(counts):
        return max(counts), counts.index(max(counts))
    # A title fills few cells. A header fills most, though its first is often empty.
    filled = [sum(map(bool, cells[1:])) + 1 for cells in rows]
    return 0, next((at for at, count in enumerate(filled) if 2 * count > max(filled)), 0)


def sheet_of(
    rows: list[NumberedCells], chosen: Mapping[str, str], kind: TableKind, name: str = ""
) -> Sheet:
    """Less the lines above the header, repeats of it, empty rows and totals."""
    rows = [row for row in rows if any(row[1])]
    if not rows:
        raise InputError("The table is empty.")
    known, at = find_header([cells for _, cells in rows[:HEADER_WITHIN]], chosen, kind)
    given, body = rows[at][1], rows[at + 1 :]
    notes = [f"Skipped {counted(at, 'row')} above the header."] if at else []
    is_data = any(map(_NO_NAME.fullmatch, given)) and not any(map(kind.field_named, given))
    if is_data and not known:
        notes = ["It has no header, so its columns are called Column 1, Column 2 and so on."]
        given, body = [""] * max(len(cells) for _, cells in rows), rows
    width = len(given)
    limits.CELLS.check(width * len(body))

    kept, widths, totals = [], {}, []
    for number, cells in body:
        if any(cells[width:]):
            raise InputError(
                f"Row {number} has more cells than the header. Put quotes around any text that "
                "contains the separator."
            )
        if (
            _FOOTER.fullmatch(cells[0])
            and not any(re.search(r"[^\W\d]", own) for own in cells[1:])
            and width > 1
        ):
            totals.append(number)
        elif cells != given:
            kept.append((number, cells[:width] + [""] * (width - len(cells))))
            if any(given[len(cells) :]):
                widths[number] = len(cells)
    if totals:
        notes.append(f"Skipped the total in row {listed(totals)}.")
    return Sheet(distinct_names(given), kept, name, widths, tuple(notes))


def distinct_names(given: list[str]) -> list[str]:
    seen: Counter[str] = Counter()
    names = []
    for at, name in enumerate(given, 1):
        seen[name] += 1
        if not name:
            names.append(f"Column {at}")
        else:
            names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return names
