"""The desk's SQLite tables, and their versions."""

from rumorcore.core.database import Layout
from rumorcore.core.errors import RumorcoreError

_MIGRATIONS: list[tuple[str, ...]] = [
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
]


class DeskError(RumorcoreError):
    """A desk that cannot be read or written."""


LAYOUT = Layout("desk", int.from_bytes(b"rcDk", "big"), _MIGRATIONS, DeskError)
