"""Results on standard output; notes and progress on standard error."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rumorcore.core.outputs import write_errors
from rumorcore.core.text.terminal import escaped, printable

_SECONDS_BETWEEN_LINES = 10


def show(result: str, end: str = "\n") -> None:
    """Print a result, with no control character that a terminal could act on."""
    with write_errors("The output"):
        print(escaped(result), end=end, flush=True)


def say(note: str) -> None:
    print(printable(note), file=sys.stderr, flush=True)


@contextmanager
def progress(doing: str) -> Iterator[Callable[[int, int | None], None]]:
    """One line that updates on a terminal; elsewhere a new line now and then."""
    shown = time.monotonic()
    on_terminal, width = sys.stderr.isatty(), 0

    def update(done: int, total: int | None) -> None:
        nonlocal shown, width
        if time.monotonic() - shown < (0.5 if on_terminal else _SECONDS_BETWEEN_LINES):
            return
        shown = time.monotonic()
        line = f"{doing}: {done:,}" + (f" of {total:,} ({done / total:.0%})" if total else "")
        print(line.ljust(width), end="\r" if on_terminal else "\n", file=sys.stderr, flush=True)
        width = len(line) if on_terminal else 0

    try:
        yield update
    finally:
        if width:
            print(" " * width, end="\r", file=sys.stderr, flush=True)
