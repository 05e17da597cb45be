"""The library of past checks and articles: one SQLite file, searched by words and by meaning."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, islice, pairwise
from pathlib import Path
from typing import TYPE_CHECKING

from platformdirs import user_data_path

from rumorcore.core.settings import Settings
from rumorcore.evidence.items import Candidate, Item
from rumorcore.evidence.store import Store
from rumorcore.evidence.wording import keywords_of, query_of

if TYPE_CHECKING:
    from rumorcore.backends.bases import Bases
    from rumorcore.evidence.matching import Match, Matcher

_WORD_WEIGHT = 0.0125
_ITEMS_A_COMMIT = 256


def library_path(settings: Settings) -> Path:
    return (settings.library or user_data_path("rumorcore") / "library.sqlite").expanduser()


@dataclass
class Tally:
    read: int = 0
    added: int = 0
    updated: int = 0

    def __str__(self) -> str:
        held = self.read - self.added - self.updated
        return f"Added {self.added:,}, updated {self.updated:,}, already there {held:,}."


class Library:
    """Threads may share one. Listing and removing load no model."""

    def __init__(self, path: Path, bases: "Bases | None" = None) -> None:
        self.path = path
        self._store = Store(self.path)
        self._bases = bases

    @cached_property
    def matcher(self) -> "Matcher":
        from rumorcore.backends.bases import Bases
        from rumorcore.evidence.matching import Matcher

        return Matcher(self._bases or Bases())

    def __len__(self) -> int:
        return sum(self.origins().values())

    def origins(self) -> dict[str, int]:
        """How many items came from each file, folder or feed."""
        return self._store.origins()

    def items(self, origin: str | None = None, start: int = 0, most: int = -1) -> list[Item]:
        return self._store.items(origin, start, most)

    def add(
        self,
        items: Iterable[Item],
        origin: str,
        progress: Callable[[int, None], None] | None = None,
        tally: Tally | None = None,
    ) -> Tally:
        """Saves as it goes and encodes only what is new, so a run that was stopped goes on."""
        tally, waiting = tally or Tally(), iter(items)
        while batch := list(islice(waiting, _ITEMS_A_COMMIT)):
            if new := self._store.changes(batch):
                passages = [item.passages() for item in new]
                vectors = self.matcher.encode([text for texts in passages for text in texts])
                spans = pairwise(accumulate(map(len, passages), initial=0))
                rows = [vectors[start:end] for start, end in spans]
                entries = list(zip(new, passages, rows, strict=True))
                added, updated = self._store.put(entries, origin)
                tally.added += added
                tally.updated += updated
            tally.read += len(batch)
            if progress:
                progress(tally.read, None)
        return tally

    def remove(self, ids: Sequence[str] = (), origin: str | None = None) -> int:
        """The items with these ids, from that origin, or both. Returns how many there were."""
        return self._store.remove(ids, origin)

    def search(self, text: str, most: int = 5) -> "list[Match]":
        """The nearest items, best first, however far they are: see each one's `related`."""
        query = query_of(text)
        if not keywords_of(query) or not self.path.exists():
            return []
        from rumorcore.evidence.matching import CANDIDATES

        return self.matcher.matches(query, self.candidates(query, max(most, CANDIDATES)))[:most]

    def past_check(self, text: str) -> "Match | None":
        """The nearest check of the same claim, if the library has one."""
        return next((match for match in self.search(text) if match.same_claim), None)

    def candidates(self, query: str, most: int) -> list[Candidate]:
        if not self.path.exists():
            return []
        return self._store.nearest(query, self.matcher.encode([query])[0], _WORD_WEIGHT, most)
