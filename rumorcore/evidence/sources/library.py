"""The checks and articles in the user's library."""

from collections.abc import Iterator

from rumorcore.core.errors import InputError
from rumorcore.evidence.sources.base import Lead, Search, Source

_MOST = 6


def gather(search: Search) -> Iterator[Lead | InputError]:
    if not len(search.library):
        yield InputError("It is empty, so there was nothing to search.")
    for candidate in search.library.candidates(search.query, _MOST):
        yield Lead(candidate.item, "library")


SOURCE = Source("library", "The library", gather, applies=lambda _: True)
