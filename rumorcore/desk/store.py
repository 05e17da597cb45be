"""Adding, saving, finding and deleting what is on a desk."""

import os
import secrets
import sqlite3
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from rumorcore.core import Claim, Review
from rumorcore.core.database import Database
from rumorcore.core.errors import InputError
from rumorcore.desk import items
from rumorcore.desk.database import LAYOUT, DeskError
from rumorcore.desk.items import Collection, Item
from rumorcore.desk.merge import OverlapError, merged

UNRATED = "unrated"
_TRIGRAM = 3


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
            return _insert(database, key or new_key(), item, items.digest_of(item))

    def add_new(self, many: Iterable[Item]) -> int:
        """Adds those that the desk lacks, all or none, and says how many."""
        added = 0
        with self._database.transaction(write=True) as database:
            for item in many:
                if not _copy_of(database, item):
                    _insert(database, new_key(), item, items.digest_of(item))
                    added += 1
        return added

    def save(self, base: Saved, item: Item) -> Saved:
        """Saves a changed `base`. What others saved meanwhile is merged in, or is a conflict."""
        with self._database.transaction(write=True) as database:
            query = "SELECT revision, origin, size FROM items WHERE key = ?"
            row = database.execute(query, (base.key,)).fetchone()
            if row is None:
                raise ConflictError(None)
            revision, origin, size = row
            if revision != base.revision and (theirs := self._load(database, base.key)):
                try:
                    item = merged(base.item, item, theirs.item)
                except OverlapError:
                    raise ConflictError(theirs) from None
            _remove_head(database, revision)
            if item.kind != "claim" and items.same_body(item, base.item):
                return _insert_head(database, base.key, item, origin, size)
            return _insert(database, base.key, item, origin)

    def load(self, key: str) -> Saved | None:
        with self._database.transaction() as database:
            return self._load(database, key)

    def revision(self, key: str) -> int | None:
        with self._database.transaction() as database:
            return _value(database, "SELECT revision FROM items WHERE key = ?", key)

    def find(self, item: Item, *, edited: bool = False) -> str | None:
        """The key of the same item or, with `edited`, of the latest that started as it."""
        with self._database.transaction() as database:
            query = "SELECT key FROM items WHERE origin = ? ORDER BY revision DESC"
            descendant = _value(database, query, items.digest_of(item)) if edited else None
            return descendant or _copy_of(database, item)

    def delete(self, key: str) -> None:
        """None of its text stays in the file."""
        with self._database.transaction(write=True) as database:
            if revision := _value(database, "SELECT revision FROM items WHERE key = ?", key):
                _remove_head(database, revision)
                database.execute("DELETE FROM bodies WHERE key = ?", (key,))
                # The index keeps deleted words until it is rewritten.
                database.execute("INSERT INTO search (search) VALUES ('optimize')")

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
        tables = "search CROSS JOIN items ON revision = search.rowid" if terms else "items"
        query = (
            f"SELECT updated, revision, key, kind, title, rating, size FROM {tables} "
            f"WHERE {' AND '.join(condition for condition, _ in conditions) or 'TRUE'} "
            f"ORDER BY {'search.rowid' if terms else 'revision'} DESC LIMIT ?"
        )
        with self._database.transaction() as database:
            rows = database.execute(query, [*(value for _, value in conditions), most]).fetchall()
        return [Listing(datetime.fromisoformat(updated), *rest) for updated, *rest in rows]

    def rated_claims(self) -> list[Claim]:
        """Each rated case as its wording and review, with its key for an id."""
        query = "SELECT key, title, json_extract(head, '$.review') FROM items WHERE rating > ''"
        with self._database.transaction() as database:
            rows = database.execute(query).fetchall()
        return [
            Claim(id=key, claim=title, evidence=[], review=Review.model_validate_json(review))
            for key, title, review in rows
        ]

    def __iter__(self) -> Iterator[Item]:
        """Every item, the oldest first."""
        with self._database.transaction() as database:
            keys = database.execute("SELECT key FROM items ORDER BY revision").fetchall()
        for (key,) in keys:
            if saved := self.load(key):
                yield saved.item

    def bytes_used(self) -> int:
        query = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
        with self._database.transaction() as database:
            return int(_value(database, query))

    def _load(self, database: sqlite3.Connection, key: str) -> Saved | None:
        query = "SELECT revision, kind, head, body FROM items JOIN bodies USING (key) WHERE key = ?"
        row = database.execute(query, (key,)).fetchone()
        try:
            return row and Saved(key, row[0], items.joined(*row[1:]))
        except (ValueError, KeyError, InputError) as error:
            raise DeskError(f"{self._database.name} holds a damaged case, {key}.") from error


def _value(database: sqlite3.Connection, query: str, *arguments: object) -> Any:
    row = database.execute(query, arguments).fetchone()
    return row[0] if row else None


def _copy_of(database: sqlite3.Connection, item: Item) -> str | None:
    query = "SELECT key FROM items NATURAL JOIN bodies WHERE title = ? AND head = ? AND body = ?"
    return _value(database, query, items.title_of(item), items.head_of(item), items.body_of(item))


def _insert(database: sqlite3.Connection, key: str, item: Item, origin: str) -> Saved:
    database.execute("REPLACE INTO bodies VALUES (?, ?)", (key, items.body_of(item)))
    return _insert_head(database, key, item, origin, items.size_of(item))


def _insert_head(
    database: sqlite3.Connection, key: str, item: Item, origin: str, size: int
) -> Saved:
    database.execute("UPDATE counter SET revision = revision + 1")
    revision = _value(database, "SELECT revision FROM counter")
    review = None if isinstance(item, Collection) else item.review
    now = datetime.now(UTC).isoformat(timespec="seconds")
    listed = (now, review and review.rating, size, items.title_of(item))
    database.execute(
        "INSERT INTO items VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (revision, key, item.kind, origin, *listed, items.head_of(item)),
    )
    database.execute(
        "INSERT INTO search (rowid, words) VALUES (?, ?)", (revision, items.searched_words(item))
    )
    return Saved(key, revision, item)


def _remove_head(database: sqlite3.Connection, revision: int) -> None:
    database.execute("DELETE FROM items WHERE revision = ?", (revision,))
    database.execute("DELETE FROM search WHERE rowid = ?", (revision,))
