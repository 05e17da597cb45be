"""The places that evidence comes from. Another is one file here, and one row."""

from collections.abc import Collection

from rumorcore.core.errors import InputError
from rumorcore.evidence.sources import desk, google, library, note, pasted, thread_links, wikipedia
from rumorcore.evidence.sources.base import Search, Source

SOURCES = {
    module.SOURCE.name: module.SOURCE
    for module in (library, desk, note, thread_links, pasted, wikipedia, google)
}


def sources_for(search: Search, names: Collection[str] | None = None) -> list[Source]:
    """Of those named, or of all, the sources that have anywhere to look."""
    if unknown := set(names or ()) - SOURCES.keys():
        raise InputError(f"There is no source '{min(unknown)}'. Choose from {', '.join(SOURCES)}.")
    chosen = [source for source in SOURCES.values() if names is None or source.name in names]
    return [source for source in chosen if source.applies(search)]
