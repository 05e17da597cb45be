"""Stores for a pretrained model's outputs, so that no input is read twice."""

import hashlib
import sqlite3
import threading
import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Protocol

import numpy as np
from cachetools import LRUCache

from rumorcore.core.errors import OutputError
from rumorcore.core.outputs import write_errors
from rumorcore.core.settings import load_settings

# Enough for the posts and profiles of the largest cascade, so that a what-if redoes none.
REMEMBERED_TEXTS = 50_000
_MEMORY_BYTES = 200_000_000


class Cache(Protocol):
    def get(self, keys: Iterable[bytes]) -> dict[bytes, np.ndarray]: ...

    def put(self, rows: dict[bytes, np.ndarray]) -> None: ...


class MemoryCache:
    """Bounded, and never written to disk: this one sees visitors' text."""

    def __init__(self, most_bytes: int = _MEMORY_BYTES) -> None:
        self._rows: LRUCache[bytes, np.ndarray] = LRUCache(most_bytes, lambda row: row.nbytes)
        self._lock = threading.Lock()

    def get(self, keys: Iterable[bytes]) -> dict[bytes, np.ndarray]:
        with self._lock:
            return {key: self._rows[key] for key in keys if key in self._rows}

    def put(self, rows: dict[bytes, np.ndarray]) -> None:
        with self._lock:
            self._rows.update(rows)


class DiskCache:
    """Kept between training runs, and safe to share between threads and processes.

    Args:
        folder: Where it is kept. By default, the `cache` setting.
    """

    def __init__(self, folder: Path | None = None) -> None:
        folder = folder or load_settings().cache
        with write_errors(folder):
            folder.mkdir(parents=True, exist_ok=True)
        self._path, self._lock = folder / "outputs.sqlite", threading.Lock()
        with self._using():
            self._database = sqlite3.connect(self._path, timeout=120, check_same_thread=False)
            weakref.finalize(self, self._database.close)
            self._database.executescript(
                "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
                "CREATE TABLE IF NOT EXISTS outputs (key BLOB PRIMARY KEY, row BLOB)"
            )

    @contextmanager
    def _using(self) -> Iterator[None]:
        try:
            with self._lock:
                yield
        except sqlite3.DatabaseError as error:
            raise OutputError(
                f"The cache {self._path} cannot be used: {error}. Free some disk space, delete "
                "that file or name another folder in RUMORCORE_CACHE, and run this again."
            ) from error

    def get(self, keys: Iterable[bytes]) -> dict[bytes, np.ndarray]:
        query = "SELECT row FROM outputs WHERE key = ?"
        with self._using():
            return {
                key: np.frombuffer(row, dtype=np.float32)
                for key in keys
                for (row,) in self._database.execute(query, (key,)).fetchall()
            }

    def put(self, rows: dict[bytes, np.ndarray]) -> None:
        with self._using(), self._database:
            self._database.executemany(
                "INSERT OR REPLACE INTO outputs VALUES (?, ?)",
                [(key, row.tobytes()) for key, row in rows.items()],
            )


def cached_rows(
    cache: Cache,
    model: str,
    inputs: Sequence[str],
    compute: Callable[[list[str]], Iterator[tuple[list[int], np.ndarray]]],
) -> list[np.ndarray]:
    """One row an input. `compute` sees each new input once, and yields (positions, rows)."""
    keys = {
        text: hashlib.blake2b(f"{model}\n{text}".encode(errors="replace"), digest_size=16).digest()
        for text in inputs
    }
    found = cache.get(keys.values())
    new = [text for text, key in keys.items() if key not in found]
    if new:
        for positions, rows in compute(new):
            fresh = {keys[new[at]]: row.copy() for at, row in zip(positions, rows, strict=True)}
            cache.put(fresh)
            found |= fresh
    return [found[keys[text]] for text in inputs]
