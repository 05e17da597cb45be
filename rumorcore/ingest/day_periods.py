"""Twelve-hour clocks in any language, such as "9:00 da noite", from Unicode's locale data."""

import re
from collections import defaultdict
from collections.abc import Collection
from datetime import time
from functools import cache

_HALVES = {"am": set(range(12)), "pm": set(range(12, 24))}
_REGIONAL = ("zh_Hant", "pt_PT")


def bare_period(name: str) -> str:
    return re.sub(r"[\s.]", "", name).casefold()


def hours_by_period(names: Collection[str]) -> dict[str, set[int]]:
    """The hours that each name can stand for, in the languages that have all of these names."""
    if all(name in _HALVES for name in names):
        return _HALVES
    hours: dict[str, set[int]] = defaultdict(set)
    for language in _languages():
        for name in names if all(name in language for name in names) else ():
            hours[name] |= language[name]
    return hours


@cache
def _languages() -> list[dict[str, set[int]]]:
    from babel import Locale, localedata
    from babel.dates import get_period_id

    languages = []
    for code in localedata.locale_identifiers():
        if len(code) > 2 and code not in _REGIONAL:
            continue
        locale = Locale.parse(code)
        periods = defaultdict(set, {half: set(own) for half, own in _HALVES.items()})
        for hour in range(24):
            periods[get_period_id(time(hour, 30), locale=locale)].add(hour)
        periods |= {"midnight": {0}, "noon": {12}}
        hours: dict[str, set[int]] = defaultdict(set)
        for names in locale.day_periods["format"].values():
            for period, name in names.items():
                hours[bare_period(name)] |= periods[period]
        languages.append(hours)
    return languages
