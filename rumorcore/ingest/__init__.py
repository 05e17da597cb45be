"""Users' files, as cascades and claims."""

import warnings
from collections.abc import Mapping

from rumorcore.core import Case
from rumorcore.core.fields import DateOrder
from rumorcore.ingest.importer import Import
from rumorcore.ingest.report import Failure
from rumorcore.ingest.sources import Options, Source, Upload

__all__ = ["Failure", "Import", "Options", "Source", "Upload", "read"]


def read(
    *sources: Source,
    columns: Mapping[str, str] | None = None,
    encoding: str = "utf-8",
    date_order: DateOrder | None = None,
) -> list[Case]:
    """Every cascade and claim in these files, folders or links to threads.

    An item that cannot be read is named in a warning. If none can be, its error is raised.

    Args:
        sources: Paths of files or folders, or links to posts on Bluesky or Mastodon.
        columns: A table's column for each field, such as {"text": "Comment"}.
        encoding: The files' text encoding, where no byte order mark gives it.
        date_order: "dmy" or "mdy", for dates such as 01/02/2026.
    """
    items = list(Import(sources, Options(columns or {}, encoding, date_order)))
    cases = [item for item in items if not isinstance(item, Failure)]
    for failure in (item for item in items if isinstance(item, Failure)):
        if not cases:
            failure.error.args = (str(failure),)
            raise failure.error
        warnings.warn(str(failure), stacklevel=2)
    return cases
