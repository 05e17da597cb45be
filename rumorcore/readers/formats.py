"""The JSON formats, in the order in which a record is tried against them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from rumorcore.readers import native, nested
from rumorcore.readers.platforms import bluesky, mastodon, reddit, twitter_v1, twitter_v2, x_web
from rumorcore.readers.thread_builder import ThreadBuilder
from rumorcore.schema import Case
from rumorcore.schema.errors import InputError

Json = dict[str, Any]


@dataclass(frozen=True)
class Whole:
    """Each record is a case."""

    name: str
    matches: Callable[[Json], bool]
    convert: Callable[[Json], Case]


@dataclass(frozen=True)
class Export:
    """Records hold posts, which make cascades once they are all in."""

    name: str
    matches: Callable[[Json], bool]
    collect: Callable[[Json, ThreadBuilder], None]
    platform: str | None


FORMATS: tuple[Whole | Export, ...] = (
    Whole("a rumorcore case", native.matches, native.convert),
    Export("a Bluesky thread", bluesky.matches, bluesky.collect, "bluesky"),
    Export("a Reddit listing", reddit.matches, reddit.collect, "reddit"),
    Export("a Mastodon status", mastodon.matches, mastodon.collect, "mastodon"),
    Export("X's web response", x_web.matches, x_web.collect, "twitter"),
    Export("Twitter's API v1.1", twitter_v1.matches, twitter_v1.collect, "twitter"),
    Export("X's API v2", twitter_v2.matches, twitter_v2.collect, "twitter"),
    Whole("a post with nested replies", nested.matches, nested.convert),
    Export("a list of posts", nested.matches_bare, nested.collect_bare, None),
)


def find_format(record: Any) -> Whole | Export | None:
    if not isinstance(record, dict):
        return None
    return next((entry for entry in FORMATS if entry.matches(record)), None)


def format_of(record: Any) -> Whole | Export:
    if found := find_format(record):
        return found
    if isinstance(record, dict) and record.keys() & {"error", "errors"}:
        raise InputError("This is an API's error message, not a thread. Fetch the thread again.")
    keys = f" (its keys: {', '.join(list(record)[:8])})" if isinstance(record, dict) else ""
    raise InputError(
        f"This JSON is in no format that rumorcore reads{keys}. A cascade needs 'posts', and a "
        "claim needs 'claim' and 'evidence'."
    )
