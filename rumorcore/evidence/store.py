"""The items in a library's file, with their passages and the index of their words."""

import sqlite3
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from rumorcore.core.database import Database
from rumorcore.core.text.words import forms_of
from rumorcore.evidence.items import Item
from rumorcore.evidence.layout import LAYOUT

NEW_REVISION = "UPDATE state SET revision = random()"


class _Held(NamedTuple):
    number: int
    item: Item


class Store(Database):
    """Only writing makes the file. Until then it reads as empty."""

    path: Path

    def __init__(self, path: Path) -> None:
        super().__init__(LAYOUT, path)

    def exists(self) -> bool:
        if not (exists := self.path.exists()):
            self.close()
        return exists

    def rows(self, query: str, *values: object) -> list[tuple]:
        if not self.exists():
            return []
        with self.transaction() as database:
            return database.execute(query, values).fetchall()

    def write(self, statement: str, *values: object) -> int:
        with self.transaction(write=True) as database:
            return database.execute(statement, values).rowcount

    def items(self, clauses: str, *values: object) -> list[Item]:
        bodies = self.rows(f"SELECT body FROM items {clauses}", *values)
        return [Item.model_validate_json(body) for (body,) in bodies]

    def put(self, items: Sequence[Item], origin: str) -> tuple[int, int]:
        """Returns how many were added, and how many updated. Their vectors come afterwards."""
        added = updated = 0
        with self.transaction(write=True) as database:
            for item in items:
                if not (earlier := _earlier(database, item, origin)):
                    _insert(database, item, origin)
                    added += 1
                elif (merged := item.merged_into(earlier.item)) != earlier.item:
                    _delete(database, "number = ?", earlier.number)
                    _insert(database, merged, origin)
                    updated += 1
            if added or updated:
                database.execute(NEW_REVISION)
        return added, updated

    def remove(self, ids: Sequence[str], origin: str | None) -> int:
        if not self.exists():
            return 0
        with self.transaction(write=True) as database:
            database.execute(NEW_REVISION)
            if not ids:
                return _delete(database, "origin = ?", origin)
            condition = "id = ? AND origin = coalesce(?, origin)"
            return sum(_delete(database, condition, item_id, origin) for item_id in ids)


def _earlier(database: sqlite3.Connection, item: Item, origin: str) -> _Held | None:
    """What the item is a copy or an edit of. Checks with different ids are different items."""
    fingerprint = item.fingerprint()
    copies = "SELECT number, body FROM items WHERE fingerprint = ?"
    for number, body in database.execute(copies, (fingerprint,)):
        held = Item.model_validate_json(body)
        if not (item.claim and item.id) or held.id in (item.id, fingerprint):
            return _Held(number, held)
    namesakes = "SELECT number, body, origin = ? FROM items WHERE id = ?"
    for number, body, same_origin in database.execute(namesakes, (origin, item.id)):
        if item.is_edit_of(held := Item.model_validate_json(body), same_origin):
            return _Held(number, held)
    return None


def _insert(database: sqlite3.Connection, item: Item, origin: str) -> None:
    fingerprint = item.fingerprint()
    item = item.model_copy(update={"id": item.id or fingerprint})
    number = database.execute(
        "INSERT INTO items VALUES (NULL, ?, ?, ?, ?)",
        (item.id, fingerprint, origin, item.model_dump_json(exclude_defaults=True)),
    ).lastrowid
    for text in item.passages():
        insert = "INSERT INTO passages (item, text) VALUES (?, ?)"
        passage = database.execute(insert, (number, text)).lastrowid
        forms = " ".join(forms_of(text))
        database.execute("INSERT INTO words (rowid, forms) VALUES (?, ?)", (passage, forms))


def _delete(database: sqlite3.Connection, condition: str, *values: object) -> int:
    passages = f"FROM passages WHERE item IN (SELECT number FROM items WHERE {condition})"
    database.execute(f"DELETE FROM words WHERE rowid IN (SELECT number {passages})", values)
    database.execute(f"DELETE FROM vectors WHERE passage IN (SELECT number {passages})", values)
    database.execute(f"DELETE {passages}", values)
    return database.execute(f"DELETE FROM items WHERE {condition}", values).rowcount
