"""Which column of a table holds which field. Tables of posts and of checks both go through it."""

from collections.abc import Iterator, Mapping
from typing import Self

from rumorcore.core.errors import InputError
from rumorcore.ingest.report import listed
from rumorcore.ingest.tables.kinds import Cells, Collector, TableKind, column_named
from rumorcore.ingest.tables.sheet import Sheet

__all__ = ["Collector", "ColumnMap", "TableKind"]

_MOST_NAMED = 30


class ColumnMap:
    """A sheet's columns by field: the user's choices, then the collector's, then usual names.

    In `chosen`, an empty name means that the field has no column.
    """

    def __init__(self, sheet: Sheet, kind: TableKind, chosen: Mapping[str, str]) -> None:
        self.sheet, self.kind, self.chosen = sheet, kind, dict(chosen)
        self.collector = kind.collector_of(sheet.header)
        self.found: dict[str, list[int]] = {}
        """Each field's columns. Of several, a row's first filled one counts."""
        self.settled: set[str] = set()
        """The fields that the user or the collector has decided, which raise no question."""
        self._usual = kind.usual_columns(sheet.header)
        for field, name in chosen.items():
            self._take_chosen(field, name)
        given_away = {at for own in self.found.values() for at in own}
        for field, names in self.collector.columns.items() if self.collector else ():
            places = (column_named(sheet.header, name) for name in names.split())
            # A collector can use one column twice, but not one that the user has given away.
            free = [at for at in places if at is not None and at not in given_away]
            if field not in self.settled and (free or not names):
                self._take(field, *dict.fromkeys(free))
                self.settled.add(field)
        self._match_names()

    def __contains__(self, field: str) -> bool:
        return field in self.found

    def choosing(self, chosen: Mapping[str, str]) -> Self:
        return type(self)(self.sheet, self.kind, chosen)

    def name(self, field: str) -> str:
        return self.sheet.header[self.found[field][0]] if field in self.found else ""

    def column(self, field: str) -> list[str]:
        """The field's cell in every row, or "" where it has none."""
        columns = [self.sheet.column(at) for at in self.found.get(field, ())]
        if len(columns) > 1:
            return [next(filter(None, cells), "") for cells in zip(*columns, strict=True)]
        return columns[0] if columns else [""] * len(self.sheet.rows)

    def left_out(self) -> list[int]:
        taken = {at for own in self.found.values() for at in own}
        return [at for at in range(len(self.sheet.header)) if at not in taken]

    def unused(self) -> dict[str, list[str]]:
        """The cells of each column that no field took, by its name."""
        return {self.sheet.header[at]: self.sheet.column(at) for at in self.left_out()}

    def rows(self) -> Iterator[tuple[int, Cells]]:
        """Each row's number in the file, and its filled cells by field."""
        places = [(field, at) for field, own in self.found.items() for at in reversed(own)]
        for number, cells in self.sheet.rows:
            yield number, {field: cells[at] for field, at in places if cells[at]}

    def mapping(self) -> dict[str, str]:
        """Choices that read another table of this layout in the same way."""
        single = [field for field, own in self.found.items() if len(own) == 1]
        return ({} if self.collector else {own: self.name(own) for own in single}) | self.chosen

    def describe(self) -> str:
        """Which column became what, and which were left out."""
        header = self.sheet.header
        fields = [own for own in self.found if own in self.kind.labels or not self.collector]
        taken = ", ".join(f"{field} from '{self.name(field)}'" for field in fields)
        start = f"Columns, as {self.collector.name} writes them" if self.collector else "Columns"
        left = [header[at][:40] for at in self.left_out()]
        rest = f" Left out: {listed(left, 5 if self.collector else _MOST_NAMED)}." if left else ""
        return f"{start}: {taken or 'none'}.{rest}"

    def _take_chosen(self, field: str, name: str) -> None:
        if answers := self.kind.choices.get(field):
            if name and name not in answers:
                raise InputError(f"'{field}' is one of {', '.join(answers)}, not '{name}'.")
            return
        if field not in self.kind.names:
            fields = ", ".join(self.kind.labels)
            raise InputError(f"A {self.kind.noun} has no field '{field}'. Choose from {fields}.")
        at = column_named(self.sheet.header, name) if name else None
        if at is not None:
            self._take(field, at)
        elif name:
            cause = f"There is no column '{name}' to take the {field} from."
            raise self.sheet.ask(cause, "Name another", f"{field}=NAME")
        self.settled.add(field)

    def _match_names(self) -> None:
        for field in self.kind.names:
            self._take(field, *self._free(field)[:1])

    def _take(self, field: str, *places: int) -> None:
        if places and field not in self.settled:
            self.found.setdefault(field, list(places))

    def _free(self, field: str) -> list[int]:
        return [at for at in self._usual.get(field, ()) if not self._is_taken(at)]

    def _is_taken(self, at: int) -> bool:
        return any(at in own for own in self.found.values())
