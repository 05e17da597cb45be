"""When evidence was written, and whether that is long before the claim is judged."""

import datetime
from contextlib import suppress
from functools import cache
from importlib import import_module

from rumorcore.core import Claim, Evidence
from rumorcore.core.fields import to_day
from rumorcore.core.text.words import forms_of, words_of
from rumorcore.ingest.articles.article import dateline

_YEAR = datetime.timedelta(days=366)
_DAYS_BEFORE = {
    "0 day ago": 14,
    "1 day ago": 14,
    "0 second ago": 90,
    "0 week ago": 90,
    "0 month ago": 90,
    "in 1 day": 90,
    "0 year ago": 366,
}
"""How long before a claim its evidence may be, by the name in CLDR of the time that it is about."""
_NOT_IN_CLDR = {
    "0 day ago": ["tonight", "this morning", "this afternoon", "this evening", "right now"],
    "1 day ago": ["last night"],
    "0 second ago": ["currently", "at present", "at the moment"],
    "0 week ago": ["this weekend"],
}


def day_of(piece: Evidence) -> datetime.date | None:
    """Its `date` or, without one, a line near its top that only dates it."""
    return piece.day or to_day(dateline([piece.date] if piece.date else piece.text.splitlines()))


def days_of(claim: Claim) -> dict[int, datetime.date]:
    """For the evidence in use that has a date, by its place in the case."""
    days = {index: day_of(piece) for index, piece in enumerate(claim.evidence) if piece.in_use}
    return {index: day for index, day in days.items() if day}


def over_a_year_apart(older: datetime.date | None, newer: datetime.date | None) -> bool:
    return older is not None and newer is not None and newer - older >= _YEAR


def day_judged(claim: Claim) -> datetime.date:
    return claim.as_of or datetime.date.today()


def is_outdated(claim: Claim, piece: Evidence, language: str) -> bool:
    """Whether a passage is from long before a claim about "today", "now" or "this week"."""
    day = day_of(piece)
    if day is None or (age := (day_judged(claim) - day).days) <= min(_DAYS_BEFORE.values()):
        return False
    text = claim.claim
    # A capital in mid-sentence makes a name, as in "USA Today", unless all words have one.
    words = [own for own in words_of(text) if text.istitle() or not _is_name(text, *own[1:])]
    said = f" {' '.join(word.form for word in words)} "
    phrases = _time_phrases("en") | _time_phrases(language)
    return any(f" {phrase} " in said and age > most for phrase, most in phrases.items())


def _is_name(text: str, start: int, end: int) -> bool:
    return text[start:end].istitle() and text[:start].rstrip()[-1:].isalnum()


@cache
def _time_phrases(language: str) -> dict[str, int]:
    tables = [_NOT_IN_CLDR] if language == "en" else []
    with suppress(ImportError):  # a language that CLDR lacks
        known = import_module(f"dateparser.data.date_translation_data.{language}")
        tables.append(known.info.get("relative-type", {}))
    return {
        " ".join(forms_of(phrase)): days
        for table in tables
        for name, days in _DAYS_BEFORE.items()
        for phrase in table.get(name, ())
    }
