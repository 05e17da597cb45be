"""Data Commons' public feed of fact-checks."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from rumorcore.core import limits
from rumorcore.core.outputs import write_errors
from rumorcore.core.settings import Settings
from rumorcore.web import client, permissions

NAME = "datacommons"
CREDIT = (
    "The feed is compiled by Data Commons (datacommons.org/factcheck) under CC BY. Each check is "
    "its publisher's, and not every publisher is a fact-checker."
)
COST = "some 94,000 checks (200 MB), which take about an hour to add"
_SECONDS = 3_600.0


@contextmanager
def downloaded(
    settings: Settings, progress: AbstractContextManager[Callable[[int, None], object]]
) -> Iterator[Path]:
    """A temporary file, as no connection would last while it is encoded. Progress is in MB."""
    permissions.check_allowed(settings, NAME, "Download the feed elsewhere, and add it as a file.")
    request = client.Request(
        NAME, settings.datacommons_feed, configured=True, seconds=_SECONDS, size=limits.FEED_BYTES
    )
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, NAME)
        answer = client.opened(request, settings)
        with progress as shown, answer as (*_, chunks), write_errors(path), path.open("wb") as file:
            for chunk in chunks:
                before = file.tell() // limits.MB
                file.write(chunk)
                if file.tell() // limits.MB > before:
                    shown(file.tell() // limits.MB, None)
        yield path
