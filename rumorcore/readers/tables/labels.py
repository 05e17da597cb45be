"""A table of labels and events, joined to cases by id or link."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from rumorcore.readers.sources import Options, Upload, is_zip, open_source, open_zip
from rumorcore.readers.tables.posts import cell_id
from rumorcore.readers.tables.sheet import find_sheet, text_candidates, workbook_candidates
from rumorcore.schema import Cascade, Case
from rumorcore.schema.errors import InputError
from rumorcore.schema.fields import is_blank, to_label

_KEY_FIELDS = ("id", "thread", "url")
_NAMED_UNMATCHED = 20
# A post's own key within its link, which is the same however the link is spelt.
_POST_IN_LINK = re.compile(
    r"/status(?:es)?/(\d+)|/@[^/]+/(\d+)|/(?:post|app\.bsky\.feed\.post)/(\w{13})\b"
    r"|/comments/\w+/[^/]*/(\w+)|/comments/(\w+)|^t[13]_(\w+)$"
)
_LINK_DRESSING = re.compile(r"^https?://(?:www\.)?|/$", re.IGNORECASE)


def _key(written: str) -> str:
    post = _POST_IN_LINK.search(written)
    return next(filter(None, post.groups())) if post else _LINK_DRESSING.sub("", written)


@dataclass
class _Row:
    name: str
    values: dict[str, str]
    matched: bool = False


@dataclass
class LabelTable:
    """Apply it to every case, then ask for its notes."""

    _rows: dict[str, _Row] = field(default_factory=dict)

    @classmethod
    def read(cls, source: Path | Upload, options: Options | None = None) -> "LabelTable":
        table = cls()
        try:
            for number, row in _records(source, options or Options()):
                table._add(number, row)
        except InputError as error:
            name = source.name if isinstance(source, Upload) else source
            raise InputError(f"{name}: {error}") from error
        return table

    def apply(self, case: Case) -> Case:
        """The case, with the table's label and event in place of its own."""
        names = [case.id]
        if isinstance(case, Cascade):
            # Hand-made threads all call their source "1", so its id counts only with no other.
            names += [case.source.url, None if case.id else case.source.id]
        for key in map(_key, filter(None, names)):
            if row := self._rows.get(key):
                row.matched = True
                return case.model_copy(update=row.values)
        return case

    def notes(self) -> list[str]:
        names = list(dict.fromkeys(row.name for row in self._rows.values() if not row.matched))
        if not names:
            return []
        shown = ", ".join(names[:_NAMED_UNMATCHED]) + ", …" * (len(names) > _NAMED_UNMATCHED)
        return [f"{len(names):,} label(s) matched no case: {shown}"]

    def _add(self, number: int, cells: dict[str, str]) -> None:
        names = [name for kind in _KEY_FIELDS if (name := cell_id(cells.get(kind)))]
        label = None if is_blank(cells.get("label")) else to_label(cells["label"])
        given = {"label": label, "event": cells.get("event")}
        values = {name: value for name, value in given.items() if value}
        if not values:
            return
        if not names:
            raise InputError(f"Row {number} has a label, but no id or link. Add one.")
        row = self._rows.get(_key(names[0])) or _Row(names[0], values)
        if label and row.values.get("label", label).casefold() != label.casefold():
            raise InputError(f"Row {number} gives '{names[0]}' a second label. Keep one.")
        row.values = values | row.values
        self._rows.update(dict.fromkeys(map(_key, names), row))


def _records(source: Path | Upload, options: Options) -> list[tuple[int, dict[str, str]]]:
    with open_source(source) as stream:
        if is_zip(stream):
            open_zip(stream)
            candidates = workbook_candidates(stream)
        else:
            candidates = text_candidates(options.document(options.lines(stream)))
    sheet = find_sheet(candidates, {})
    if "label" not in sheet.columns or sheet.columns.keys().isdisjoint(_KEY_FIELDS):
        raise sheet.ask("A table of labels needs a column named label, and one named id or url.")
    return list(sheet.records())
