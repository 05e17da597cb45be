"""A SQLite file that the user owns: its version, its migrations, and its failures in words."""

import sqlite3
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from rumorcore.core.errors import RumorcoreError

Step = str | Callable[[sqlite3.Connection], object]
"""One step of a migration: a statement, or a function for what SQL cannot do."""

_OLDEST_SQLITE = (3, 34)  # the first with the trigram tokenizer
_FAILURES = {
    sqlite3.SQLITE_BUSY: "is locked by another program. Close that program, and try again.",
    sqlite3.SQLITE_FULL: "is full. Free some space or delete something, and try again.",
    sqlite3.SQLITE_CORRUPT: "is damaged. Restore it from a backup, or start with another file.",
    sqlite3.SQLITE_NOTADB: "is damaged, or is not a {noun}. Restore it, or use another file.",
    sqlite3.SQLITE_READONLY: "cannot be written to. Check that it is there, and its permissions.",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened. Check its path and its permissions.",
}


@dataclass(frozen=True)
class Layout:
    """One kind of database."""

    noun: str
    """What messages call it, such as "desk"."""
    application_id: int
    migrations: Sequence[Sequence[Step]]
    """Version N has had the first N. Add one, and never change one that is released."""
    error: type[RumorcoreError]
    lock_wait_seconds: float = 10.0


class Database:
    """One connection, opened when first needed, which any thread may use.

    The file is in SQLite's WAL mode, so a writer never shuts readers out.
    """

    def __init__(self, layout: Layout, path: Path | None, most_bytes: int | None = None) -> None:
        self.layout = layout
        self.path = path
        self.name = f"The {layout.noun} {path}" if path else "The memory for this visit"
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
                if write:  # so that the file alone is a full backup, even after a kill
                    connection.execute("PRAGMA wal_checkpoint(PASSIVE)")
            except (sqlite3.Error, OSError) as error:
                if self.path:
                    self.close()  # the file may have been replaced by the next try
                code = getattr(error, "sqlite_errorcode", 0) & 0xFF
                worded = _FAILURES.get(code, "cannot be used: {error}.")
                failure = worded.format(noun=self.layout.noun, error=error)
                raise self.layout.error(f"{self.name} {failure}") from error

    def empty_log(self) -> None:
        """Clear the write-ahead log, which holds copies of what was deleted."""
        with self._lock, suppress(sqlite3.Error):  # the last program to close the file clears it
            if self._connection:
                self._connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        with self._lock:
            if self._connection:
                self._connection.close()
                self._connection = None

    def _connect(self) -> sqlite3.Connection:
        if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
            raise self.layout.error(
                f"A {self.layout.noun} needs SQLite 3.34 or later, and this Python has "
                f"{sqlite3.sqlite_version}. Upgrade SQLite, or install a newer Python."
            )
        if self.path:
            self.path.parent.mkdir(parents=True, exist_ok=True)
        connection = sqlite3.connect(
            self.path or ":memory:",
            timeout=self.layout.lock_wait_seconds,
            isolation_level=None,
            check_same_thread=False,
        )
        try:
            connection.execute("PRAGMA secure_delete = ON")
            connection.execute("PRAGMA temp_store = MEMORY")
            if self._most_bytes:
                (page,) = connection.execute("PRAGMA page_size").fetchone()
                connection.execute(f"PRAGMA max_page_count = {self._most_bytes // page}")
            if self._version(connection) < len(self.layout.migrations):
                connection.execute("PRAGMA journal_mode = WAL")
                self._migrate(connection)
        except BaseException:
            connection.close()
            raise
        return connection

    def _version(self, connection: sqlite3.Connection) -> int:
        (application,) = connection.execute("PRAGMA application_id").fetchone()
        (version,) = connection.execute("PRAGMA user_version").fetchone()
        if application != self.layout.application_id:
            if connection.execute("SELECT 1 FROM sqlite_master").fetchone():
                raise self.layout.error(
                    f"{self.path} is another kind of database. Name another file."
                )
            return 0
        if version > len(self.layout.migrations):
            raise self.layout.error(
                f"{self.name} was made by a newer rumorcore. Upgrade rumorcore."
            )
        return int(version)

    def _migrate(self, connection: sqlite3.Connection) -> None:
        with connection:
            connection.execute("BEGIN IMMEDIATE")
            for migration in self.layout.migrations[self._version(connection) :]:
                for step in migration:
                    if callable(step):
                        step(connection)
                    else:
                        connection.execute(step)
            connection.execute(f"PRAGMA application_id = {self.layout.application_id}")
            connection.execute(f"PRAGMA user_version = {len(self.layout.migrations)}")
