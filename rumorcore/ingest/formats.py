"""The JSON formats, in the order in which a record is tried against them.

A collector whose records are flat needs no format: it is a row in `tables.collectors`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from rumorcore.core import Case
from rumorcore.ingest import native, nested
from rumorcore.ingest.json_shapes import Json, names_replies, reply_lists
from rumorcore.ingest.platforms import (
    bluesky,
    mastodon,
    messenger,
    reddit,
    telegram,
    twitter_v1,
    twitter_v2,
    x_web,
    youtube,
)
from rumorcore.ingest.sources import Options
from rumorcore.ingest.thread_builder import ThreadBuilder

_OF_A_REPLY = {"id", "name", "kind", "post", "uri", "text", "html"}


@dataclass(frozen=True)
class Whole:
    """Each record is a case."""

    name: str
    matches: Callable[[Json], bool]
    convert: Callable[[Json, Options], Case]


@dataclass(frozen=True)
class Export:
    """Records hold posts, which make cascades once they are all in."""

    name: str
    matches: Callable[[Json], bool]
    collect: Callable[[Json, ThreadBuilder], None]
    platforms: tuple[str, ...]
    """Its own platform, then any others that write the same format."""
    reply_keys: tuple[str, ...] = ()
    """Where it nests replies."""

    def misses_replies(self, record: Json) -> bool:
        """Whether a script has nested replies in the record as the format itself never does."""
        nested = {key: own[0] for key, own in reply_lists(record).items() if names_replies(key)}
        return any(
            key not in self.reply_keys
            or not isinstance(first, dict)
            or _OF_A_REPLY.isdisjoint(first)
            for key, first in nested.items()
        )


NESTED = Whole("a post with nested replies", nested.matches, nested.convert)
FORMATS: tuple[Whole | Export, ...] = (
    Export("a Bluesky thread", bluesky.matches, bluesky.collect, ("bluesky",), ("replies",)),
    Whole("a rumorcore case", native.matches, native.convert),
    Export(
        "a Reddit listing", reddit.matches, reddit.collect, ("reddit",), ("replies", "comments")
    ),
    Export(
        "a Mastodon status", mastodon.matches, mastodon.collect, ("mastodon", "gab", "truthsocial")
    ),
    Export("X's web response", x_web.matches, x_web.collect, ("twitter",)),
    Export("Twitter's API v1.1", twitter_v1.matches, twitter_v1.collect, ("twitter",)),
    Export("X's API v2", twitter_v2.matches, twitter_v2.collect, ("twitter",)),
    Export("YouTube's Data API", youtube.matches, youtube.collect, ("youtube",)),
    Export(
        "yt-dlp's info file",
        youtube.matches_info,
        youtube.collect_info,
        ("youtube",),
        ("comments",),
    ),
    Export("a Telegram chat", telegram.matches, telegram.collect, ("telegram",)),
    Export("Messenger's download", messenger.matches, messenger.collect, ("messenger",)),
    NESTED,
)


def find_format(record: Any, platform: str | None = None) -> Whole | Export | None:
    """Where an envelope has named the platform, only that platform's formats are tried."""
    if not isinstance(record, dict):
        return None
    for entry in FORMATS:
        possible = platform is None or (isinstance(entry, Export) and platform in entry.platforms)
        if possible and entry.matches(record):
            return entry
    return None
