"""Adding, saving, finding and deleting what is on a desk."""

import json
import os
import secrets
import sqlite3
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import islice
from pathlib import Path
from typing import Any

from rumorcore.core import Claim, Review
from rumorcore.core.database import Database
from rumorcore.core.errors import InputError
from rumorcore.core.picture import pictures_in
from rumorcore.desk import items
from rumorcore.desk.database import LAYOUT, DeskError
from rumorcore.desk.items import Collection, Item
from rumorcore.desk.merge import OverlapError, merged

UNRATED = "unrated"
DAYS_RESTORABLE = 30
_TRIGRAM = 3
_ITEMS_A_COMMIT = 200
_LISTED = "revision, key, kind, title, rating, size"


@dataclass(frozen=True)
class Saved:
    """An item as the desk held it at one moment."""

    key: str
    revision: int
    item: Item


@dataclass(frozen=True)
class Listing:
    """What a list shows of an item."""

    updated: datetime
    """When it was last saved or, for a deleted item, deleted."""
    revision: int
    key: str
    kind: str
    title: str
    rating: str | None
    size: int


class ConflictError(DeskError):
    """Someone else changed the same thing first or, if `theirs` is None, deleted the item."""

    def __init__(self, theirs: Saved | None) -> None:
        done = "changed" if theirs else "deleted"
        super().__init__(f"This was {done} in another tab, or by someone else.")
        self.theirs = theirs


def new_key() -> str:
    return secrets.token_hex(6)


class Desk:
    """Cases and collections in the SQLite file at `path` or, with none, in memory."""

    def __init__(
        self, path: str | os.PathLike[str] | None = None, *, most_bytes: int | None = None
    ) -> None:
        self.path = Path(path).expanduser().absolute() if path else None
        self._database = Database(LAYOUT, self.path, most_bytes)

    def close(self) -> None:
        self._database.close()

    def add(self, item: Item, key: str | None = None) -> Saved:
        with self._database.transaction(write=True) as database:
            if key:  # someone puts back their own copy of a deleted item
                _remove(database, "key = ? AND deleted NOTNULL", key)
            return _insert(database, key or new_key(), item, items.digest_of(item))

    def add_new(self, many: Iterable[Item]) -> int:
        """Add those that the desk lacks, and say how many. Others can save between the batches."""
        added, waiting = 0, iter(many)
        while batch := list(islice(waiting, _ITEMS_A_COMMIT)):
            origins = [items.digest_of(item) for item in batch]
            with self._database.transaction(write=True) as database:
                for item, origin in zip(batch, origins, strict=True):
                    if not _copy_of(database, item):
                        _insert(database, new_key(), item, origin)
                        added += 1
        return added

    def save(self, base: Saved, item: Item) -> Saved:
        """Save a changed `base`. What others saved meanwhile is merged in, or is a conflict."""
        with self._database.transaction(write=True) as database:
            query = "SELECT revision, origin, material, size FROM kept WHERE key = ?"
            row = database.execute(query, (base.key,)).fetchone()
            if row is None:
                raise ConflictError(None)
            revision, origin, material, size = row
            stored = base.item
            if revision != base.revision and (theirs := self._load(database, base.key)):
                try:
                    item, stored = merged(base.item, item, theirs.item), theirs.item
                except OverlapError:
                    raise ConflictError(theirs) from None
            _remove_head(database, revision)
            if not items.same_body(item, stored):
                return _insert(database, base.key, item, origin)
            if isinstance(item, Claim):  # its wording and passages are in its head
                material, size = items.material_of(item), items.size_of(item)
            return _insert_head(database, base.key, item, origin, material, size)

    def load(self, key: str) -> Saved | None:
        with self._database.transaction() as database:
            return self._load(database, key)

    def revision(self, key: str) -> int | None:
        with self._database.transaction() as database:
            return _value(database, "SELECT revision FROM kept WHERE key = ?", key)

    def find(self, item: Item, *, edited: bool = False) -> str | None:
        """The key of an exact copy or, with `edited`, also of the latest item that began as one."""
        query = "SELECT key FROM kept WHERE origin = ? ORDER BY revision DESC"
        with self._database.transaction() as database:
            descendant = _value(database, query, items.digest_of(item)) if edited else None
            return _copy_of(database, item) or descendant

    def alike(self, item: Item) -> Iterator[Saved]:
        """The items with the same claim, source text or set of cases, the latest first."""
        query = "SELECT key FROM kept WHERE material = ? ORDER BY revision DESC"
        return self._loaded(query, items.material_of(item))

    def delete(self, key: str) -> None:
        """Take it off the desk. It can be restored for `DAYS_RESTORABLE` days."""
        with self._database.transaction(write=True) as database:
            database.execute(
                "UPDATE items SET deleted = coalesce(deleted, ?) WHERE key = ?", (_now(), key)
            )

    def restore(self, key: str) -> None:
        with self._database.transaction(write=True) as database:
            database.execute("UPDATE items SET deleted = NULL WHERE key = ?", (key,))

    def erase(self, key: str) -> None:
        """Remove a deleted item for good. None of its text stays in the file."""
        self._erase("key = ? AND deleted NOTNULL", key)

    def deleted(self) -> list[Listing]:
        """What can still be restored, the last deleted first. Older deletions are erased."""
        query = f"SELECT deleted, {_LISTED} FROM items WHERE deleted NOTNULL ORDER BY deleted DESC"
        with self._database.transaction() as database:
            rows = database.execute(query).fetchall()
        oldest = _now(-DAYS_RESTORABLE)
        if rows and rows[-1][0] < oldest:
            self._erase("deleted < ?", oldest)
        return _listings(row for row in rows if row[0] >= oldest)

    def recent(
        self, words: str = "", *, rating: str | None = None, kind: str | None = None, most: int = 20
    ) -> list[Listing]:
        """The latest saved first. Each of `words` must occur; `rating` may be `UNRATED`."""
        terms = items.folded(words).split()
        conditions = [("instr(words, ?)", term) for term in terms if len(term) < _TRIGRAM]
        quoted = ['"{}"'.format(term.replace('"', '""')) for term in terms if len(term) >= _TRIGRAM]
        if quoted:
            conditions.append(("search MATCH ?", " ".join(quoted)))
        if rating:
            conditions.append(("rating IS nullif(?, 'unrated')", rating))
        if kind:
            conditions.append(("kind = ?", kind))
        tables = "search CROSS JOIN kept ON revision = search.rowid" if terms else "kept"
        query = (
            f"SELECT updated, {_LISTED} FROM {tables} "
            f"WHERE {' AND '.join(condition for condition, _ in conditions) or 'TRUE'} "
            f"ORDER BY {'search.rowid' if terms else 'revision'} DESC LIMIT ?"
        )
        with self._database.transaction() as database:
            rows = database.execute(query, [*(value for _, value in conditions), most]).fetchall()
        return _listings(rows)

    def rated_claims(self) -> list[Claim]:
        """Each rated case as its wording and finding, with its key for an id."""
        query = "SELECT key, title, json_extract(head, '$.review') FROM kept WHERE rating > ''"
        with self._database.transaction() as database:
            rows = database.execute(query).fetchall()

        def finding(review: dict[str, Any]) -> dict[str, Any]:
            return {
                own: review.get(own) for own in ("rating", "conclusion", "author", "date", "url")
            }

        return [
            Claim(id=key, claim=title, evidence=[], review=Review(**finding(json.loads(review))))
            for key, title, review in rows
        ]

    def pictured(self) -> list[tuple[str, str]]:
        """A case's key and a picture's perceptual hash, for each picture, the latest first."""
        query = "SELECT key, hash FROM pictures JOIN kept USING (revision) ORDER BY revision DESC"
        with self._database.transaction() as database:
            return database.execute(query).fetchall()

    def __iter__(self) -> Iterator[Item]:
        """Every item, the oldest first."""
        return (saved.item for saved in self._loaded("SELECT key FROM kept ORDER BY revision"))

    def bytes_used(self) -> int:
        query = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
        with self._database.transaction() as database:
            return int(_value(database, query))

    def _erase(self, condition: str, value: str) -> None:
        with self._database.transaction(write=True) as database:
            _remove(database, condition, value)
            # The index keeps deleted words until it is rewritten.
            database.execute("INSERT INTO search (search) VALUES ('optimize')")
        self._database.empty_log()

    def _loaded(self, query: str, *arguments: object) -> Iterator[Saved]:
        with self._database.transaction() as database:
            keys = database.execute(query, arguments).fetchall()
        return filter(None, (self.load(key) for (key,) in keys))

    def _load(self, database: sqlite3.Connection, key: str) -> Saved | None:
        query = "SELECT revision, kind, head, body FROM kept JOIN bodies USING (key) WHERE key = ?"
        row = database.execute(query, (key,)).fetchone()
        try:
            return row and Saved(key, row[0], items.parsed(*row[1:]))
        except (ValueError, KeyError, InputError) as error:
            raise DeskError(f"{self._database.name} holds a damaged case, {key}.") from error


def _value(database: sqlite3.Connection, query: str, *arguments: object) -> Any:
    row = database.execute(query, arguments).fetchone()
    return row[0] if row else None


def _copy_of(database: sqlite3.Connection, item: Item) -> str | None:
    query = "SELECT key FROM kept NATURAL JOIN bodies WHERE material = ? AND head = ? AND body = ?"
    return _value(
        database, query, items.material_of(item), items.head_of(item), items.body_of(item)
    )


def _insert(database: sqlite3.Connection, key: str, item: Item, origin: str) -> Saved:
    database.execute("REPLACE INTO bodies VALUES (?, ?)", (key, items.body_of(item)))
    return _insert_head(database, key, item, origin, items.material_of(item), items.size_of(item))


def _insert_head(
    database: sqlite3.Connection, key: str, item: Item, origin: str, material: str, size: int
) -> Saved:
    database.execute("UPDATE counter SET revision = revision + 1")
    revision = _value(database, "SELECT revision FROM counter")
    review = None if isinstance(item, Collection) else item.review
    listed = (_now(), review and review.rating, size, items.title_of(item))
    database.execute(
        "INSERT INTO items VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL)",
        (revision, key, item.kind, origin, *listed, items.head_of(item), material),
    )
    database.execute(
        "INSERT INTO search (rowid, words) VALUES (?, ?)", (revision, items.searched_words(item))
    )
    pictures = [] if isinstance(item, Collection) else pictures_in(item)
    hashes = [(revision, picture.hash) for picture in pictures if picture.hash]
    database.executemany("INSERT INTO pictures VALUES (?, ?)", hashes)
    return Saved(key, revision, item)


def _now(days_ahead: int = 0) -> str:
    return (datetime.now(UTC) + timedelta(days_ahead)).isoformat(timespec="seconds")


def _listings(rows: Iterable[Any]) -> list[Listing]:
    return [Listing(datetime.fromisoformat(moment), *rest) for moment, *rest in rows]


def _remove(database: sqlite3.Connection, condition: str, value: str) -> None:
    query = f"SELECT revision, key FROM items WHERE {condition}"
    for revision, key in database.execute(query, (value,)).fetchall():
        _remove_head(database, revision)
        database.execute("DELETE FROM bodies WHERE key = ?", (key,))


def _remove_head(database: sqlite3.Connection, revision: int) -> None:
    database.execute("DELETE FROM items WHERE revision = ?", (revision,))
    database.execute("DELETE FROM search WHERE rowid = ?", (revision,))
    database.execute("DELETE FROM pictures WHERE revision = ?", (revision,))
