"""The stretch of time that a collection covers, and what counts as recent in it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

_STRAGGLERS = 0.02
_INTERVALS = 48
_EPOCH = datetime(1970, 1, 5, tzinfo=UTC)  # a Monday, so that weeks start on one
_STEPS = {
    "minute": timedelta(minutes=1),
    **{f"{count} minutes": timedelta(minutes=count) for count in (5, 15, 30)},
    "hour": timedelta(hours=1),
    **{f"{count} hours": timedelta(hours=count) for count in (2, 3, 6, 12)},
    "day": timedelta(days=1),
    "week": timedelta(weeks=1),
    **{f"{count} weeks": timedelta(weeks=count) for count in (4, 13, 52)},
}


@dataclass(frozen=True)
class Period:
    """Without its first and last 2% of posts, or one late reply would decide what is recent."""

    start: datetime
    end: datetime

    @classmethod
    def of(cls, times: Iterable[datetime]) -> "Period | None":
        """None where there are no times, or all are the same."""
        ordered = sorted(times)
        if not ordered or ordered[0] == ordered[-1]:
            return None
        skipped = int(_STRAGGLERS * len(ordered))
        if ordered[skipped] == ordered[-1 - skipped]:
            skipped = 0
        return cls(ordered[skipped], ordered[-1 - skipped])

    @property
    def quarter(self) -> timedelta:
        return (self.end - self.start) / 4

    @property
    def recent_since(self) -> datetime:
        return self.end - self.quarter

    @property
    def step_name(self) -> str:
        fitting = (name for name, step in _STEPS.items() if step * _INTERVALS >= 4 * self.quarter)
        return next(fitting, "52 weeks")

    @property
    def step(self) -> timedelta:
        return _STEPS[self.step_name]

    def volume(self, times: Sequence[datetime]) -> list[tuple[datetime, int]]:
        step = self.step
        counts = Counter((time - _EPOCH) // step for time in times)
        return [(_EPOCH + at * step, count) for at, count in sorted(counts.items())]

    def recent_and_growth(self, times: Sequence[datetime]) -> tuple[int, int]:
        since = self.recent_since
        recent = sum(time > since for time in times)
        return recent, recent - sum(since - self.quarter < time <= since for time in times)
