"""JSON records as a table: `user.name` is a column, and a nested reply is a row."""

import math
from collections import Counter
from typing import Any

from rumorcore.core import limits
from rumorcore.core.fields import to_text
from rumorcore.ingest.json_shapes import Json, has_text, reply_lists
from rumorcore.ingest.report import listed
from rumorcore.ingest.tables.columns import POSTS
from rumorcore.ingest.tables.kinds import bare_name
from rumorcore.ingest.tables.sheet import Sheet

_DEEPEST_KEY = 5
_UNNAMED_COLUMNS = 200
_COLLECTORS_KEYS = {
    key
    for own in POSTS.collectors
    for keys in (own.signs, *own.columns.values())
    for key in keys.split()
}


class RecordTable:
    def __init__(self) -> None:
        self._rows: list[dict[str, str]] = []
        self._inside: dict[int, int] = {}
        self._keys: Counter[str] = Counter()
        self._unread_lists: dict[str, None] = {}

    def add(self, record: Json) -> None:
        waiting: list[tuple[Any, int | None]] = [(record, None)]
        while waiting:
            node, container = waiting.pop()
            node = node if isinstance(node, dict) else {"text": node}
            replies = reply_lists(node)
            self._rows.append(cells_of({k: v for k, v in node.items() if k not in replies}))
            self._keys.update(self._rows[-1].keys())
            if container:
                self._inside[len(self._rows)] = container
            nested = [reply for own in replies.values() for reply in own]
            waiting += [(reply, len(self._rows)) for reply in reversed(nested)]
            for key, value in node.items():
                if key not in replies and isinstance(value, list) and any(map(has_text, value[:1])):
                    self._unread_lists[key] = None

    def sheet(self, platform: str | None = None, row_kind: str = "") -> Sheet:
        """Records can have thousands of keys, so those of no known use are the commonest only."""
        common = {key for key, _ in self._keys.most_common(_UNNAMED_COLUMNS)}
        header = [
            k for k in self._keys if k in common or k in _COLLECTORS_KEYS or POSTS.field_named(k)
        ]
        limits.CELLS.check(len(header) * len(self._rows))
        rows = [(at, [row.get(key, "") for key in header]) for at, row in enumerate(self._rows, 1)]
        notes = []
        if self._unread_lists and not POSTS.collector_of(header):
            notes.append(
                f"The texts listed under {listed(list(self._unread_lists))} were not read."
            )
        return Sheet(
            header,
            rows,
            notes=tuple(notes),
            from_json=True,
            platform=platform,
            inside=self._inside,
            row_kind=row_kind,
        )


def cells_of(record: Json, prefix: str = "", depth: int = 0) -> dict[str, str]:
    """A list of values is one cell, parted by bars. Of a list of objects, the first has columns."""
    cells: dict[str, str] = {}
    for key, value in record.items():
        if depth and not bare_name(key):
            continue  # a type tag, such as `user._`, which would pass for the column `user`
        name = to_text(prefix + key)
        if isinstance(value, list) and value and isinstance(value[0], dict):
            name, value = f"{name}.0", value[0]
        if isinstance(value, dict):
            if depth < _DEEPEST_KEY:
                cells |= cells_of(value, f"{name}.", depth + 1)
        elif isinstance(value, list):
            cells[name] = "|".join(_text(own) for own in value if not isinstance(own, list | dict))
        else:
            cells[name] = _text(value)
    return cells


def _text(value: Any) -> str:
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, float) and 1e15 <= abs(value) < 1e16:
        return f"{value:.2E}"  # Python writes an exponent, which shows rounding, only above this
    return to_text(str(value)).strip()
