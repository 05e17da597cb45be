"""Data Commons' public feed of fact-checks."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from rumorcore.core import limits
from rumorcore.core.outputs import write_errors
from rumorcore.web import client, settings

NAME = "datacommons"
FEED = "https://storage.googleapis.com/datacommons-feeds/claimreview/latest/data.json"
CREDIT = (
    "The feed is compiled by Data Commons (datacommons.org/factcheck) under CC BY. Each check is "
    "its publisher's, and not every publisher is a fact-checker."
)
_SECONDS = 3_600.0


def address() -> str:
    return settings.service_address("RUMORCORE_DATACOMMONS_FEED", FEED)


@contextmanager
def downloaded(progress: Callable[[int, None], object]) -> Iterator[Path]:
    """A temporary file, as no connection would last while it is encoded. Progress is in MB."""
    settings.check_allowed(NAME, "Download the feed elsewhere, and add it as a file.")
    request = client.Request(
        NAME, address(), configured=True, seconds=_SECONDS, size=limits.FEED_BYTES
    )
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, NAME)
        with client.opened(request) as (_, _, chunks), write_errors(path), path.open("wb") as file:
            for chunk in chunks:
                before = file.tell() // limits.MB
                file.write(chunk)
                if file.tell() // limits.MB > before:
                    progress(file.tell() // limits.MB, None)
        yield path
