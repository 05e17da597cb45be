"""What may be fetched. Only whoever runs the program decides that, through its settings."""

import ipaddress

from rumorcore.core.errors import InputError
from rumorcore.core.settings import Settings

SOURCES = {
    "bluesky": "Bluesky threads",
    "mastodon": "Mastodon threads",
    "links": "linked pages",
    "search": "web search results",
    "wayback": "pages from the Wayback Machine",
    "wikipedia": "Wikipedia",
    "google": "Google's Fact Check Tools",
    "datacommons": "the Data Commons feed",
    "feeds": "fact-checkers' feeds",
}
"""Everything outside this computer, by its name in `Settings.sources`."""


def chosen_sources(settings: Settings) -> list[str]:
    names = " ".join(settings.sources).lower().split()
    if unknown := set(names) - {*SOURCES, "all"}:
        raise InputError(
            f"There is no outside source called '{min(unknown)}'. Choose from "
            f"{', '.join(SOURCES)}, or all."
        )
    return list(SOURCES) if not names or "all" in names else names


def is_allowed(settings: Settings, source: str | None) -> bool:
    """A request that serves none of `SOURCES` needs only that fetching is on."""
    return settings.fetch and (source is None or source in chosen_sources(settings))


def check_allowed(settings: Settings, source: str | None, instead: str = "") -> None:
    if not is_allowed(settings, source):
        what = f"Fetching {SOURCES[source]}" if source else "Fetching"
        raise InputError(f"{what} is turned off here. {instead}".strip())


def for_sharing(settings: Settings) -> Settings:
    """An app that others can reach fetches from Bluesky alone, unless its sources were chosen."""
    return settings.model_copy(update={"sources": settings.sources or ("bluesky",)})


def is_loopback(address: str | None) -> bool:
    """Whether a server that listens on this address can be reached from this computer alone."""
    try:
        return ipaddress.ip_address(address or "").is_loopback
    except ValueError:
        return address == "localhost"
