"""The library's SQLite file: items, and their passages' words and vectors."""

import sqlite3
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from rumorcore.core.database import Database, Layout
from rumorcore.core.errors import RumorcoreError
from rumorcore.core.text.words import forms_of
from rumorcore.evidence.items import Candidate, Item
from rumorcore.evidence.wording import keywords_of

_MOST_KEYWORDS = 64


class LibraryError(RumorcoreError):
    """A library that cannot be read or written."""


# The vectors are the default encoder's, so a change of encoder needs a migration.
_VERSION_1 = (
    """CREATE TABLE items (
        number INTEGER PRIMARY KEY,
        id TEXT NOT NULL,
        fingerprint TEXT NOT NULL,
        origin TEXT NOT NULL,      -- the name of the file, folder or feed that it came from
        body TEXT NOT NULL         -- JSON
    )""",
    "CREATE INDEX items_by_id ON items (id)",
    "CREATE INDEX items_by_fingerprint ON items (fingerprint)",
    "CREATE INDEX items_by_origin ON items (origin)",
    """CREATE TABLE passages (
        number INTEGER PRIMARY KEY,
        item INTEGER NOT NULL,
        text TEXT NOT NULL,
        vector BLOB NOT NULL       -- float16
    )""",
    "CREATE INDEX passages_by_item ON passages (item)",
    """CREATE VIRTUAL TABLE words USING fts5 (
        forms, tokenize = "porter unicode61 remove_diacritics 2 categories 'L* N* M*'"
    )""",
    "CREATE TABLE state (revision INTEGER NOT NULL)",
    "INSERT INTO state VALUES (0)",
)
LAYOUT = Layout("library", int.from_bytes(b"rcLb", "big"), [_VERSION_1], LibraryError, 30.0)


class Held(NamedTuple):
    number: int
    item: Item


class Vectors(NamedTuple):
    revision: int
    numbers: np.ndarray
    """[passages], rising."""
    rows: np.ndarray
    """[passages, width]."""


class Store:
    """Only adding makes the file. Until then it reads as empty."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._database = Database(LAYOUT, path)
        self._vectors: Vectors | None = None

    def origins(self) -> dict[str, int]:
        return dict(self._read("SELECT origin, count(*) FROM items GROUP BY origin"))

    def items(self, origin: str | None, start: int, most: int) -> list[Item]:
        query = (
            "SELECT body FROM items WHERE origin = coalesce(?, origin) "
            "ORDER BY number LIMIT ? OFFSET ?"
        )
        return [Item.model_validate_json(row[0]) for row in self._read(query, origin, most, start)]

    def changes(self, items: Sequence[Item]) -> list[Item]:
        """Those that are new or edited, each as it would be stored."""
        with self._database.transaction() as database:
            pairs = [(item, _earlier(database, item)) for item in items]
        return [
            _merged(item, earlier.item) if earlier else item
            for item, earlier in pairs
            if not _is_held(item, earlier)
        ]

    def put(
        self, entries: Sequence[tuple[Item, list[str], np.ndarray]], origin: str
    ) -> tuple[int, int]:
        """Each item with its passages and their vectors. Counts those added and those updated."""
        added = updated = 0
        with self._database.transaction(write=True) as database:
            for item, passages, vectors in entries:
                earlier = _earlier(database, item)
                if _is_held(item, earlier):
                    continue
                if earlier:
                    _delete(database, "number = ?", earlier.number)
                    item = _merged(item, earlier.item)
                    updated += 1
                else:
                    added += 1
                _insert(database, item, origin, passages, vectors)
            database.execute("UPDATE state SET revision = random()")
        return added, updated

    def remove(self, ids: Sequence[str] = (), origin: str | None = None) -> int:
        if not self._exists():
            return 0
        with self._database.transaction(write=True) as database:
            database.execute("UPDATE state SET revision = random()")
            if not ids:
                return _delete(database, "origin = ?", origin)
            condition = "id = ? AND origin = coalesce(?, origin)"
            return sum(_delete(database, condition, item_id, origin) for item_id in ids)

    def nearest(
        self, query: str, vector: np.ndarray, word_weight: float, most: int
    ) -> list[Candidate]:
        """By the cosine plus the weighted BM25, each item and its copies once."""
        if not self._exists():
            return []
        with self._database.transaction() as database:
            vectors = self._current_vectors(database)
            if not len(vectors.numbers):
                return []
            cosines = vectors.rows @ vector
            bm25 = np.zeros_like(cosines)
            for number, score in _word_scores(database, query, 50 * most):
                bm25[np.searchsorted(vectors.numbers, number)] = score
            found: dict[str, Candidate] = {}
            for at in _highest(cosines + word_weight * bm25, 50 * most):
                fingerprint, body, passage = database.execute(
                    "SELECT fingerprint, body, text FROM passages JOIN items "
                    "ON items.number = item WHERE passages.number = ?",
                    (int(vectors.numbers[at]),),
                ).fetchone()
                if fingerprint not in found:
                    item = Item.model_validate_json(body)
                    found[fingerprint] = Candidate(item, passage, cosines.item(at), bm25.item(at))
                if len(found) == most:
                    break
            return list(found.values())

    def close(self) -> None:
        self._database.close()
        self._vectors = None

    def _exists(self) -> bool:
        if not (exists := self.path.exists()):
            self.close()
        return exists

    def _read(self, query: str, *values: object) -> list[tuple]:
        if not self._exists():
            return []
        with self._database.transaction() as database:
            return database.execute(query, values).fetchall()

    def _current_vectors(self, database: sqlite3.Connection) -> Vectors:
        (revision,) = database.execute("SELECT revision FROM state").fetchone()
        if self._vectors is None or self._vectors.revision != revision:
            self._vectors = None
            numbers, packed = [], bytearray()
            for number, vector in database.execute(
                "SELECT number, vector FROM passages ORDER BY 1"
            ):
                numbers.append(number)
                packed += vector
            rows = np.frombuffer(packed, "<f2").astype(np.float32)
            shape = (len(numbers), len(rows) // max(len(numbers), 1))
            self._vectors = Vectors(revision, np.array(numbers), rows.reshape(shape))
        return self._vectors


def _highest(scores: np.ndarray, most: int) -> np.ndarray:
    """Of equal scores, the one that was added first comes first."""
    top = np.sort(np.argpartition(-scores, min(most, len(scores) - 1))[:most])
    return top[np.argsort(-scores[top], kind="stable")]


def _word_scores(database: sqlite3.Connection, query: str, most: int) -> list[tuple[int, float]]:
    any_word = " OR ".join(f'"{word}"' for word in keywords_of(query)[:_MOST_KEYWORDS])
    statement = "SELECT rowid, -rank FROM words WHERE words MATCH ? ORDER BY rank LIMIT ?"
    return database.execute(statement, (any_word, most)).fetchall() if any_word else []


def _earlier(database: sqlite3.Connection, item: Item) -> Held | None:
    """What the item is a copy or an edit of. Checks with different ids are different items."""
    fingerprint = item.fingerprint()
    copies = "SELECT number, body FROM items WHERE fingerprint = ?"
    for number, body in database.execute(copies, (fingerprint,)):
        held = Item.model_validate_json(body)
        if not (item.claim and item.id) or held.id in (item.id, fingerprint):
            return Held(number, held)
    for number, body in database.execute("SELECT number, body FROM items WHERE id = ?", (item.id,)):
        if item.is_edit_of(held := Item.model_validate_json(body)):
            return Held(number, held)
    return None


def _merged(item: Item, earlier: Item) -> Item:
    """A copy that says less takes nothing away, and an article keeps its first name."""
    stated = item.model_dump(exclude_none=True, exclude=None if item.claim else {"id"})
    return earlier.model_copy(update=stated)


def _is_held(item: Item, earlier: Held | None) -> bool:
    return earlier is not None and _merged(item, earlier.item) == earlier.item


def _insert(
    database: sqlite3.Connection, item: Item, origin: str, passages: list[str], vectors: np.ndarray
) -> None:
    fingerprint = item.fingerprint()
    item = item.model_copy(update={"id": item.id or fingerprint})
    number = database.execute(
        "INSERT INTO items VALUES (NULL, ?, ?, ?, ?)",
        (item.id, fingerprint, origin, item.model_dump_json(exclude_none=True)),
    ).lastrowid
    for text, vector in zip(passages, vectors.astype("<f2"), strict=True):
        values = (number, text, vector.tobytes())
        passage = database.execute("INSERT INTO passages VALUES (NULL, ?, ?, ?)", values).lastrowid
        forms = " ".join(forms_of(text))
        database.execute("INSERT INTO words (rowid, forms) VALUES (?, ?)", (passage, forms))


def _delete(database: sqlite3.Connection, condition: str, *values: object) -> int:
    passages = f"FROM passages WHERE item IN (SELECT number FROM items WHERE {condition})"
    database.execute(f"DELETE FROM words WHERE rowid IN (SELECT number {passages})", values)
    database.execute(f"DELETE {passages}", values)
    return database.execute(f"DELETE FROM items WHERE {condition}", values).rowcount
