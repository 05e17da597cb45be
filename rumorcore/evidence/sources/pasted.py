"""The links that the user gives."""

import re
from collections.abc import Iterator

from rumorcore.core import limits
from rumorcore.core.errors import RumorcoreError
from rumorcore.evidence.sources.base import Lead, Search, Source
from rumorcore.evidence.sources.pages import hosts_of, read_pages


def links_of(search: Search) -> list[str]:
    """An address bar hides the scheme, so people leave it out."""
    typed = filter(None, map(str.strip, search.links))
    return [link if re.match(r"\w+://", link) else f"https://{link}" for link in typed]


def gather(search: Search) -> Iterator[Lead | RumorcoreError]:
    links = dict.fromkeys(links_of(search))
    limits.PASSAGES.check(len(links))
    return read_pages(search, links)


SOURCE = Source(
    "pasted",
    "Your links",
    gather,
    applies=links_of,
    outside="links",
    sends=lambda search: f"Opens your links at {hosts_of(links_of(search))}.",
)
