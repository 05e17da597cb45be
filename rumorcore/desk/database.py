"""The desk's SQLite tables, and their versions."""

import sqlite3

from rumorcore.core.database import Layout, Step
from rumorcore.core.errors import InputError, RumorcoreError
from rumorcore.desk import items


def _convert_items(database: sqlite3.Connection) -> None:
    """Write every item in today's format. A damaged one stays as it is, and says so when opened."""
    query = (
        "SELECT kind, json_set(head, '$.version', 1), body FROM items JOIN bodies USING (key) "
        "WHERE key = ? AND json_valid(head)"
    )
    for (key,) in database.execute("SELECT key FROM items").fetchall():
        try:
            item = items.parsed(*database.execute(query, (key,)).fetchone())
        except (ValueError, TypeError, KeyError, InputError):
            continue
        database.execute(
            "UPDATE items SET head = ?, material = ? WHERE key = ?",
            (items.head_of(item), items.material_of(item), key),
        )
        database.execute("UPDATE bodies SET body = ? WHERE key = ?", (items.body_of(item), key))


_MIGRATIONS: list[tuple[Step, ...]] = [
    (
        """CREATE TABLE items (
            revision INTEGER PRIMARY KEY,  -- higher at each save, so also the order of recency
            key TEXT NOT NULL UNIQUE,
            kind TEXT NOT NULL,
            origin TEXT NOT NULL,          -- the digest of the item as it was added
            updated TEXT NOT NULL,
            rating TEXT,
            size INTEGER NOT NULL,
            title TEXT NOT NULL,
            head TEXT NOT NULL             -- JSON of all that a person edits
        )""",
        "CREATE INDEX items_by_origin ON items (origin)",
        "CREATE INDEX items_by_rating ON items (rating)",
        "CREATE INDEX items_by_title ON items (title)",
        "CREATE INDEX items_by_kind ON items (kind)",
        "CREATE TABLE bodies (key TEXT PRIMARY KEY, body TEXT NOT NULL)",
        "CREATE TABLE counter (revision INTEGER NOT NULL)",
        "INSERT INTO counter VALUES (0)",
        "CREATE VIRTUAL TABLE search USING fts5 (words, tokenize = 'trigram')",
    ),
    (
        "ALTER TABLE items ADD COLUMN material TEXT",  # see items.material_of
        "ALTER TABLE items ADD COLUMN deleted TEXT",  # when, if it was
        "DROP INDEX items_by_title",
        "CREATE INDEX items_by_material ON items (material)",
        "CREATE INDEX items_by_deletion ON items (deleted) WHERE deleted NOTNULL",
        "CREATE VIEW kept AS SELECT * FROM items WHERE deleted ISNULL",
        _convert_items,
    ),
    (
        "CREATE TABLE pictures (revision INTEGER NOT NULL, hash TEXT NOT NULL)",
        "CREATE INDEX pictures_by_revision ON pictures (revision)",
    ),
]


class DeskError(RumorcoreError):
    """A desk that cannot be read or written."""


LAYOUT = Layout("desk", int.from_bytes(b"rcDk", "big"), _MIGRATIONS, DeskError)
