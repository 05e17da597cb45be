"""The library of past checks and articles: one SQLite file, searched by words and by meaning."""

import json
import re
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from platformdirs import user_data_path

from rumorcore.core.errors import InputError
from rumorcore.core.settings import Settings
from rumorcore.evidence.items import Candidate, Item
from rumorcore.evidence.store import Store
from rumorcore.evidence.wording import keywords_of, query_of
from rumorcore.ingest.articles import publisher_of

if TYPE_CHECKING:
    from rumorcore.backends.bases import Bases
    from rumorcore.evidence.index import Index, Progress
    from rumorcore.evidence.matching import Match, Matcher

_ITEMS_A_COMMIT = 256
_MULTILINGUAL_SHARE = 0.1
_HOST = re.compile(r"[\w-]+(\.[\w-]+)+")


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
    """Threads may share one. Only adding and searching load a model."""

    def __init__(self, path: Path, bases: "Bases | None" = None) -> None:
        self.path = path
        self._store = Store(path)
        self._bases = bases

    @cached_property
    def matcher(self) -> "Matcher":
        from rumorcore.backends.bases import Bases
        from rumorcore.evidence.matching import Matcher

        return Matcher(self._bases or Bases())

    @cached_property
    def _index(self) -> "Index":
        from rumorcore.evidence.index import Index

        return Index(self._store, self.matcher)

    def __len__(self) -> int:
        return sum(count for (count,) in self._store.rows("SELECT count(*) FROM items"))

    def revision(self) -> object:
        """Changes whenever a search could give something else."""
        return self._store.rows("SELECT revision FROM state"), self.trusted()

    def origins(self) -> dict[str, int]:
        """How many items came from each file, folder or feed."""
        counts = self._store.rows("SELECT origin, count(*) FROM items GROUP BY origin")
        return dict.fromkeys(self.feeds(), 0) | dict(counts)

    def items(self, origin: str | None = None, start: int = 0, most: int = -1) -> list[Item]:
        clauses = "WHERE origin = coalesce(?, origin) ORDER BY number LIMIT ? OFFSET ?"
        return self._store.items(clauses, origin, most, start)

    def pictured(self) -> list[Item]:
        """The items that have a picture's hash."""
        return self._store.items("WHERE json_extract(body, '$.picture') IS NOT NULL")

    def add(
        self,
        items: Iterable[Item],
        origin: str,
        progress: Callable[[int, int | None], object] | None = None,
        tally: Tally | None = None,
    ) -> Tally:
        """Saves as it goes and encodes only what is new, so a run that was stopped goes on."""
        tally, waiting = tally or Tally(), iter(items)
        self._index.prepare(True, progress)
        while batch := list(islice(waiting, _ITEMS_A_COMMIT)):
            added, updated = self._store.put(batch, origin)
            self._index.prepare(True)
            tally.read += len(batch)
            tally.added += added
            tally.updated += updated
            if progress:
                progress(tally.read, None)
        # Much in other languages foretells queries in them, which should not have to wait.
        for (share,) in self._store.rows("SELECT total(NOT english) / count(*) FROM passages"):
            if share and share >= _MULTILINGUAL_SHARE:
                self._index.prepare(False, progress)
        return tally

    def remove(self, ids: Sequence[str] = (), origin: str | None = None) -> int:
        """The items with these ids, from that origin, or both. Returns how many there were."""
        for item_id in () if origin else ids:
            names = self._store.rows("SELECT DISTINCT origin FROM items WHERE id = ?", item_id)
            if len(names) > 1:
                both = " and ".join(name for (name,) in names)
                raise InputError(f"{both} each have an item '{item_id}'. Choose with --from NAME.")
        if not ids and origin in self.feeds():
            self._store.write("DELETE FROM feeds WHERE address = ?", origin)
        return self._store.remove(ids, origin)

    def search(self, text: str, most: int = 5, progress: "Progress | None" = None) -> "list[Match]":
        """The nearest items, best first, however far they are: see each one's `related`.

        `progress` is called if the library first has to be encoded for this query.
        """
        query = query_of(text)
        if not keywords_of(query) or not len(self):
            return []
        from rumorcore.evidence.matching import CANDIDATES

        candidates = self.candidates(query, max(most, CANDIDATES), progress)
        return self.matcher.matches(query, candidates, self.trusted())[:most]

    def past_check(self, text: str, progress: "Progress | None" = None) -> "Match | None":
        """The nearest check of the same claim, among those imported or from a trusted site."""
        matches, trusted = self.search(text, progress=progress), self.trusted()
        return next((m for m in matches if m.same_claim and m.item.is_trusted(trusted)), None)

    def candidates(
        self, query: str, most: int, progress: "Progress | None" = None
    ) -> list[Candidate]:
        return self._index.nearest(query, most, progress)

    def trusted(self) -> list[str]:
        """The sites whose own ratings count."""
        return [host for (host,) in self._store.rows("SELECT host FROM trusted ORDER BY 1")]

    def set_trusted(self, site: str, trusted: bool) -> str:
        """Takes a site's name or a link to it, and returns its name."""
        host = publisher_of(site if "://" in site else f"https://{site.strip()}") or ""
        if not _HOST.fullmatch(host):
            raise InputError(f"'{site[:80]}' is not a site. Give one such as checks.example.")
        if trusted:
            self._store.write("INSERT OR IGNORE INTO trusted VALUES (?)", host)
        elif host in self.trusted():
            self._store.write("DELETE FROM trusted WHERE host = ?", host)
        else:
            raise InputError(f"{host} is not among the trusted sites.")
        return host

    def feeds(self) -> dict[str, set[str]]:
        """The address of each followed feed, with the entries that have been read."""
        rows = self._store.rows("SELECT address, entries FROM feeds ORDER BY 1")
        return {address: set(json.loads(entries)) for address, entries in rows}

    def follow(self, address: str, entries: Collection[str]) -> None:
        self._store.write("REPLACE INTO feeds VALUES (?, ?)", address, json.dumps(sorted(entries)))
