"""The desk's SQLite database: its tables, their versions, and its failures in words."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rumorcore.schema.errors import RumorcoreError

APPLICATION_ID = int.from_bytes(b"rcDk", "big")
LOCK_WAIT_SECONDS = 2.0

# A desk of version N has had the first N of these. Add one, and never change one that is released.
MIGRATIONS: list[tuple[str, ...]] = [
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

_FAILURES = {
    sqlite3.SQLITE_BUSY: "is locked by another program. Close that program, and try again.",
    sqlite3.SQLITE_FULL: "is full. Free some space or delete some cases, and try again.",
    sqlite3.SQLITE_CORRUPT: "is damaged. Restore it from a backup, or start with another file.",
    sqlite3.SQLITE_NOTADB: "is damaged, or is not a desk. Restore it, or start with another file.",
    sqlite3.SQLITE_READONLY: "cannot be written to. Check that it is there, and its permissions.",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened. Check its path and its permissions.",
}


class DeskError(RumorcoreError):
    """A desk that cannot be read or written."""


class Database:
    """One connection, opened when first needed, which any thread may use."""

    def __init__(self, path: Path | None, most_bytes: int | None = None) -> None:
        self.path = path
        self.name = f"The desk {path}" if path else "The memory for this visit"
        self._most_bytes = most_bytes
        self._connection: sqlite3.Connection | None = None
        self._lock = threading.RLock()

    @contextmanager
    def transaction(self, write: bool = False) -> Iterator[sqlite3.Connection]:
        """All that the block writes is kept, or none of it."""
        with self._lock:
            try:
                connection = self._connection = self._connection or self._connect()
                with connection:
                    connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                    self._version(connection)
                    yield connection
            except (sqlite3.Error, OSError) as error:
                if self.path:
                    self.close()  # the file may have been replaced by the next try
                code = getattr(error, "sqlite_errorcode", 0) & 0xFF
                failure = _FAILURES.get(code, f"cannot be used: {error}.")
                raise DeskError(f"{self.name} {failure}") from error

    def close(self) -> None:
        with self._lock:
            if self._connection:
                self._connection.close()
                self._connection = None

    def _connect(self) -> sqlite3.Connection:
        if self.path:
            self.path.parent.mkdir(parents=True, exist_ok=True)
        connection = sqlite3.connect(
            self.path or ":memory:",
            timeout=LOCK_WAIT_SECONDS,
            isolation_level=None,
            check_same_thread=False,
        )
        try:
            connection.execute("PRAGMA secure_delete = ON")
            connection.execute("PRAGMA temp_store = MEMORY")
            if self._most_bytes:
                (page,) = connection.execute("PRAGMA page_size").fetchone()
                connection.execute(f"PRAGMA max_page_count = {self._most_bytes // page}")
            if self._version(connection) < len(MIGRATIONS):
                self._migrate(connection)
        except BaseException:
            connection.close()
            raise
        return connection

    def _version(self, connection: sqlite3.Connection) -> int:
        (application,) = connection.execute("PRAGMA application_id").fetchone()
        (version,) = connection.execute("PRAGMA user_version").fetchone()
        if application != APPLICATION_ID:
            if connection.execute("SELECT 1 FROM sqlite_master").fetchone():
                raise DeskError(f"{self.path} is another kind of database. Name another file.")
            return 0
        if version > len(MIGRATIONS):
            raise DeskError(f"{self.name} was made by a newer rumorcore. Upgrade rumorcore.")
        return int(version)

    def _migrate(self, connection: sqlite3.Connection) -> None:
        with connection:
            connection.execute("BEGIN IMMEDIATE")
            for migration in MIGRATIONS[self._version(connection) :]:
                for statement in migration:
                    connection.execute(statement)
            connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            connection.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")
