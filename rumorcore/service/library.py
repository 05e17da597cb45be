"""Fills the library from files, the public feed and followed feeds."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from rumorcore.core.errors import InputError, NetworkError, RumorcoreError
from rumorcore.core.settings import Settings
from rumorcore.core.text.wording import counted
from rumorcore.evidence import datacommons, feeds
from rumorcore.evidence.files import Found, read_items
from rumorcore.evidence.items import Item
from rumorcore.evidence.library import Library, Tally
from rumorcore.evidence.tables import has_ratings
from rumorcore.ingest import Failure, Options, Upload
from rumorcore.ingest.articles import web_link
from rumorcore.ingest.tables.mapping import ColumnMap

_UNRATED = "It has no ratings, so its checks are shown and decide no verdict."
_RESULTS_PREVIEWED = 10_000

Step = Callable[[str], AbstractContextManager[Callable[[int, int | None], object]]]
"""Takes what is being done, and gives the function that shows how far it has come."""


@dataclass
class Filling:
    """One run of additions. What cannot be read is kept in `failures`, and costs only itself."""

    library: Library
    settings: Settings
    step: Step
    tally: Tally = field(default_factory=Tally)
    failures: list[Failure] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    feeds_read: int = 0

    def add(self, source: str | Upload, options: Options | None = None) -> None:
        """An upload, a file, a folder, a feed's address, or "datacommons"."""
        if isinstance(source, Upload):
            self._add_file(source, source.name, options)
        elif source == datacommons.NAME and not Path(source).is_file():
            self.add_public_feed()
        elif web_link(source) and not Path(source).exists():
            self.follow(source)
        else:
            self._add_file(Path(source), Path(source).resolve().name, options)

    def add_public_feed(self) -> None:
        try:
            with datacommons.downloaded(self.settings, self.step("Downloading, MB")) as feed:
                self._add_file(feed, datacommons.NAME, None)
            self.notes.append(datacommons.CREDIT)
        except (InputError, NetworkError) as error:
            self.failures.append(Failure(datacommons.NAME, error))

    def follow(self, address: str) -> None:
        """Follow a feed, and add its entries that are new or updated."""
        address = web_link(address) or f"https://{address.strip()}"
        try:
            entries = feeds.entries_of(address, self.settings)
        except RumorcoreError as error:
            self.failures.append(Failure(address, error))
            return
        read = self.library.feeds().get(address, set()) & set(entries.values())
        new = [link for link, mark in entries.items() if mark not in read]
        if left := len(new[feeds.MOST_PAGES :]):
            self.notes.append(f"{address}: {counted(left, 'entry')} left for the next update.")
        new = new[: feeds.MOST_PAGES]
        self.library.follow(address, read)
        self.feeds_read += 1
        with self.step("Reading the feed's pages") as shown:
            for done, (link, found) in enumerate(feeds.read_entries(address, new, self.settings)):
                shown(done, len(new))
                if isinstance(found, RumorcoreError):  # and is tried again by the next update
                    self.failures.append(Failure(address, found))
                else:
                    self.library.add(found, address, tally=self.tally)
                    self.library.follow(address, read := read | {entries[link]})

    def update(self) -> None:
        """Fetch what is new in every followed feed."""
        if not (addresses := self.library.feeds()):
            raise InputError("The library follows no feed. Add the address of an RSS or Atom feed.")
        for address in addresses:
            self.follow(address)

    def _add_file(self, source: Path | Upload, origin: str, options: Options | None) -> None:
        with self.step(f"Adding {origin}") as shown:
            items = self._items(origin, read_items(source, options))
            self.library.add(items, origin, shown, self.tally)

    def _items(self, origin: str, found: Found) -> Iterator[Item]:
        for each in found:
            if isinstance(each, Failure):
                self.failures.append(each)
            elif isinstance(each, ColumnMap):
                unrated = "claim" in each and not has_ratings(each)
                notes = [*each.sheet.notes, each.describe(), *[_UNRATED] * unrated]
                if (note := f"{origin}: {' '.join(notes)}") not in self.notes:
                    self.notes.append(note)
            else:
                yield each


@dataclass(frozen=True)
class FilePreview:
    """What adding a file with these options would ask. Nothing is added."""

    upload: Upload
    options: Options
    columns: ColumnMap | None
    """If it is a table."""
    question: RumorcoreError | None

    @classmethod
    def of(cls, upload: Upload, options: Options) -> "FilePreview":
        start = list(islice(read_items(upload, options), _RESULTS_PREVIEWED))
        columns = next((own for own in start if isinstance(own, ColumnMap)), None)
        asked = (own.error for own in start if isinstance(own, Failure) and own.error.remedy)
        return cls(upload, options, columns, next(asked, None))
