"""What may be fetched. Only whoever runs the program decides that, through its environment."""

import ipaddress
import os

from rumorcore.core.errors import InputError

SOURCES = {
    "bluesky": "Bluesky threads",
    "mastodon": "Mastodon threads",
    "links": "linked pages",
    "wikipedia": "Wikipedia",
    "google": "Google's Fact Check Tools",
    "datacommons": "the Data Commons feed",
}
"""Everything outside this computer, by its name in RUMORCORE_SOURCES."""
_WHEN_SHARED = "bluesky"


def fetching_allowed() -> bool:
    setting = os.environ.get("RUMORCORE_FETCH", "on")
    return setting.strip().lower() not in ("0", "off", "no", "false")


def chosen_sources() -> list[str]:
    names = os.environ.get("RUMORCORE_SOURCES", "").replace(",", " ").lower().split()
    for name in names:
        if name not in (*SOURCES, "all"):
            raise InputError(
                f"There is no outside source called '{name}'. Choose from {', '.join(SOURCES)}, "
                "or all."
            )
    return list(SOURCES) if not names or "all" in names else names


def is_allowed(source: str) -> bool:
    return fetching_allowed() and source in chosen_sources()


def check_allowed(source: str, instead: str = "") -> None:
    if not is_allowed(source):
        raise InputError(f"Fetching {SOURCES[source]} is turned off here. {instead}".strip())


def is_loopback(address: str | None) -> bool:
    """Whether a server that listens on this address can be reached from this computer alone."""
    try:
        return ipaddress.ip_address(address or "").is_loopback
    except ValueError:
        return address == "localhost"


def limit_for_sharing() -> None:
    """An app that others can reach fetches from Bluesky alone, unless its sources were chosen."""
    if not os.environ.get("RUMORCORE_SOURCES", "").strip():
        os.environ["RUMORCORE_SOURCES"] = _WHEN_SHARED


def service_address(variable: str, default: str) -> str:
    return (os.environ.get(variable, "").strip() or default).rstrip("/")
