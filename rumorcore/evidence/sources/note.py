"""The Community Note under a thread's source post."""

from collections.abc import Iterator

from rumorcore.core import Cascade
from rumorcore.evidence.items import Item
from rumorcore.evidence.sources.base import Lead, Search, Source


def note_of(search: Search) -> str | None:
    return search.case.source.community_note if isinstance(search.case, Cascade) else None


def gather(search: Search) -> Iterator[Lead]:
    yield Lead(Item(text=note_of(search), publisher="Community Notes"), "note", cited=True)


SOURCE = Source("note", "The Community Note", gather, applies=note_of)
