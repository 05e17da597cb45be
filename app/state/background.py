"""Slow work that goes on beside the page, so that the page is drawn at once and takes clicks."""

import threading
import weakref
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

Progress = Callable[[int, int], None]
Steps = Callable[[Progress], Iterable[Any]]
_WORTH_WAITING_SECONDS = 0.2


class Outcome(NamedTuple):
    latest: Any = None
    finished: bool = False
    error: Exception | None = None


class Work:
    """Runs `steps` in a thread, and keeps the last value that it yielded.

    It stops once nothing refers to it. `steps` must not call Streamlit.
    """

    def __init__(self, steps: Steps) -> None:
        self.outcome = Outcome()
        self.counts = (0, 0)
        """How much of the present step is done, and its total."""
        thread = threading.Thread(None, _run, "work", (weakref.proxy(self), steps), daemon=True)
        thread.start()
        thread.join(_WORTH_WAITING_SECONDS)


def _run(work: Work, steps: Steps) -> None:
    def report(done: int, total: int) -> None:
        work.counts = (done, total)

    try:
        for latest in steps(report):
            work.outcome, work.counts = Outcome(latest), (0, 0)
        work.outcome = work.outcome._replace(finished=True)
    except ReferenceError:
        pass
    except Exception as error:  # the page raises it
        work.outcome = work.outcome._replace(finished=True, error=error)
