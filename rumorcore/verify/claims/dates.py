"""When evidence was written, and whether that is long before the claim is judged."""

import datetime

from rumorcore.core import Claim, Evidence
from rumorcore.core.fields import to_day
from rumorcore.ingest.articles.article import dateline

_YEAR = datetime.timedelta(days=366)


def day_of(piece: Evidence) -> datetime.date | None:
    """Its `date` or, without one, a line near its top that only dates it."""
    return piece.day or to_day(dateline([piece.date] if piece.date else piece.text.splitlines()))


def days_of(claim: Claim) -> dict[int, datetime.date]:
    """For the evidence in use that has a date, by its place in the case."""
    days = {index: day_of(piece) for index, piece in enumerate(claim.evidence) if piece.in_use}
    return {index: day for index, day in days.items() if day}


def over_a_year_apart(older: datetime.date | None, newer: datetime.date | None) -> bool:
    return older is not None and newer is not None and newer - older >= _YEAR
