"""Times, counts and flags. One that cannot be read is left empty and named; its post is kept."""

import re
from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from functools import cache
from typing import Any

from pydantic import TypeAdapter, ValidationError

from rumorcore.core.errors import InputError
from rumorcore.core.fields import Count, DateOrder, Flag, date_order_of, to_time
from rumorcore.ingest.report import counted

_EXPONENT = re.compile(r"\d(?:[.,]\d+)?e\+?\d\d?", re.IGNORECASE)
# Three numbers, a day before a year, a spreadsheet's count of days, or seconds since 1970.
_NAMES_A_DAY = re.compile(r"\d[/.-]\d+[/.-]\d|\d\D+\d{4}|^(?:\d{5}|\d{9,13})$")
_KINDS: dict[str, Any] = {"number": Count, "yes or no": Flag}
_PROFILE_COUNTS = ("followers", "following", "posts")


@cache
def _adapter(kind: str) -> TypeAdapter[Any]:
    return TypeAdapter(_KINDS[kind])


def settled_order(dates: Iterable[Any]) -> DateOrder | None:
    """The order of day and month, if some of these dates show it and none shows the other."""
    orders = {date_order_of(date) for date in dates if isinstance(date, str)} - {None}
    return orders.pop() if len(orders) == 1 else None


class Values:
    """Parses one file's values. Any of its `dates` can settle the order of day and month."""

    def __init__(self, order: DateOrder | None, dates: Iterable[Any]) -> None:
        self._order = order or settled_order(dates)
        self._unread: dict[str, list[str]] = defaultdict(list)

    def time(self, value: Any, place: str) -> datetime | None:
        try:
            return to_time(value.strip('"') if isinstance(value, str) else value, self._order)
        except InputError as error:
            if error.remedy:
                raise
            self._unread["time"].append(f"{place}: {error.cause.partition('. Write')[0]}")
            return None

    def day(self, written: str | None) -> str | None:
        """A day such as 2026-03-01. What names no one day, such as "May 2019", stays as it is."""
        moment = self.time(written, "") if written and _NAMES_A_DAY.search(written) else None
        return moment.date().isoformat() if moment else written

    def count(self, value: Any, place: str) -> int | None:
        if isinstance(value, str) and value.isascii() and value.isdigit() and len(value) < 16:
            return int(value)
        if isinstance(value, str) and _EXPONENT.fullmatch(value):
            value = round(float(value.replace(",", ".")))
        return self._read("number", value, place)

    def profile(self, given: dict[str, Any], place: str) -> dict[str, Any]:
        """A user's fields, with those that are no text read or emptied."""
        read: dict[str, Any] = {
            name: self.count(given[name], place) for name in _PROFILE_COUNTS if name in given
        }
        if "verified" in given:
            read["verified"] = self._read("yes or no", given["verified"], place)
        if "created" in given:
            read["created"] = self.time(given["created"], place)
        return given | read

    def notes(self) -> list[str]:
        return [
            f"Left {counted(len(problems), 'value')} empty. {'; '.join(_distinct(problems))}."
            for problems in self._unread.values()
        ]

    def _read(self, kind: str, value: Any, place: str) -> Any:
        try:
            return None if value is None else _adapter(kind).validate_python(value)
        except (ValidationError, OverflowError):
            self._unread[kind].append(f"{place}: '{str(value)[:40]}' is not a {kind}")
            return None


def _distinct(problems: list[str]) -> list[str]:
    """The first three that say something new."""
    first: dict[str, str] = {}
    for problem in problems:
        first.setdefault(problem.partition(": ")[2], problem)
    return list(first.values())[:3]
