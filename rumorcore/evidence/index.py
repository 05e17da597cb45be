"""Searches a library's passages by meaning and by words, and keeps their vectors up to date.

English is compared with English by the English encoder, and every other pair by the multilingual
one. Each vector names its encoder, so whatever a search lacks is encoded first, and saved in
batches: a run that is killed goes on where it was.
"""

import sqlite3
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from rumorcore.backends.transformer import Pretrained
from rumorcore.evidence.items import Candidate, Item
from rumorcore.evidence.matching import Matcher, encoder_for
from rumorcore.evidence.store import NEW_REVISION, Store
from rumorcore.evidence.wording import is_english, keywords_of

_PASSAGES_A_COMMIT = 256
_MOST_KEYWORDS = 64
_WORD_WEIGHT = 0.0125
_LACKING = """FROM passages WHERE english = ? AND number > ? AND NOT EXISTS
    (SELECT 1 FROM vectors WHERE passage = number AND encoder = ?)"""

Progress = Callable[[int, int], object]


class _Vectors(NamedTuple):
    revision: int
    numbers: np.ndarray
    """[passages], rising."""
    english: np.ndarray
    """[passages]."""
    rows: np.ndarray
    """[passages, width]."""


class Index:
    def __init__(self, store: Store, matcher: Matcher) -> None:
        self._store = store
        self._matcher = matcher
        self._vectors: dict[Pretrained, _Vectors] = {}
        self._ready_at: dict[bool, list[tuple]] = {}

    def prepare(self, for_english: bool, progress: Progress | None = None) -> None:
        """Encode all that a query in English, or in another language, is compared with."""
        revision = self._store.rows("SELECT revision FROM state")
        if not revision or self._ready_at.get(for_english) == revision:
            return
        self._detect_languages(progress)
        needs = [(english, encoder_for(english and for_english)) for english in (True, False)]
        count = f"SELECT count(*) {_LACKING}"
        total = sum(self._store.rows(count, own, 0, str(encoder))[0][0] for own, encoder in needs)
        done, batch = 0, f"SELECT number, text {_LACKING} ORDER BY 1 LIMIT {_PASSAGES_A_COMMIT}"
        for english, encoder in needs if total else ():
            last = 0
            while rows := self._store.rows(batch, english, last, str(encoder)):
                if progress:
                    progress(done, max(total, done + len(rows)))
                self._encode(rows, encoder)
                done, last = done + len(rows), rows[-1][0]
        self._ready_at[for_english] = revision

    def _detect_languages(self, progress: Progress | None) -> None:
        unknown = self._store.rows("SELECT number, text FROM passages WHERE english IS NULL")
        for start in range(0, len(unknown), _PASSAGES_A_COMMIT):
            if progress:
                progress(start, len(unknown))
            some = unknown[start : start + _PASSAGES_A_COMMIT]
            found = [(is_english(text), number, text) for number, text in some]
            with self._store.transaction(write=True) as database:
                update = "UPDATE passages SET english = ? WHERE number = ? AND text = ?"
                database.executemany(update, found)
                database.execute(NEW_REVISION)

    def _encode(self, rows: list[tuple], encoder: Pretrained) -> None:
        vectors = self._matcher.encode([text for _, text in rows], encoder).astype("<f2")
        in_use = [str(encoder_for(english)) for english in (True, False)]
        with self._store.transaction(write=True) as database:
            for (number, text), vector in zip(rows, vectors, strict=True):
                database.execute(  # unless another program has since replaced the passage
                    "INSERT OR IGNORE INTO vectors SELECT number, ?, ? FROM passages "
                    "WHERE number = ? AND text = ?",
                    (str(encoder), vector.tobytes(), number, text),
                )
                outdated = "DELETE FROM vectors WHERE passage = ? AND encoder NOT IN (?, ?)"
                database.execute(outdated, (number, *in_use))
            database.execute(NEW_REVISION)

    def nearest(self, query: str, most: int, progress: Progress | None = None) -> list[Candidate]:
        """Up to `most` items for each encoder, since their cosines do not compare."""
        if not self._store.exists():
            return []
        self.prepare(english := is_english(query), progress)
        found = []
        for encoder in dict.fromkeys([encoder_for(english), encoder_for(False)]):
            with self._store.transaction() as database:
                vectors = self._current(database, encoder)
                wanted = (vectors.english & english) == (encoder == encoder_for(True))
                if wanted.any():
                    cosines = vectors.rows @ self._matcher.encode([query], encoder)[0]
                    numbers = vectors.numbers[wanted]
                    found += _nearest(database, query, numbers, cosines[wanted], most)
        return found

    def _current(self, database: sqlite3.Connection, encoder: Pretrained) -> _Vectors:
        (revision,) = database.execute("SELECT revision FROM state").fetchone()
        if encoder not in self._vectors or self._vectors[encoder].revision != revision:
            self._vectors.pop(encoder, None)
            numbers, english, packed = [], [], bytearray()
            for number, own, vector in database.execute(
                "SELECT number, english, vector FROM passages JOIN vectors "
                "ON passage = number AND encoder = ? ORDER BY 1",
                (str(encoder),),
            ):
                numbers.append(number)
                english.append(own)
                packed += vector
            rows = np.frombuffer(packed, "<f2").astype(np.float32)
            rows = rows.reshape(len(numbers), len(rows) // max(len(numbers), 1))
            flags = np.array(english, bool)
            self._vectors[encoder] = _Vectors(revision, np.array(numbers), flags, rows)
        return self._vectors[encoder]


def _nearest(
    database: sqlite3.Connection, query: str, numbers: np.ndarray, cosines: np.ndarray, most: int
) -> list[Candidate]:
    """By the cosine plus the weighted BM25, each item and its copies once."""
    bm25 = np.zeros_like(cosines)
    any_word = " OR ".join(f'"{word}"' for word in keywords_of(query)[:_MOST_KEYWORDS]) or '""'
    by_words = "SELECT rowid, -rank FROM words WHERE words MATCH ? ORDER BY rank LIMIT ?"
    for number, score in database.execute(by_words, (any_word, 50 * most)):
        if (at := np.searchsorted(numbers, number)) < len(numbers) and numbers[at] == number:
            bm25[at] = score
    scores = cosines + _WORD_WEIGHT * bm25
    top = np.sort(np.argpartition(-scores, min(50 * most, len(scores) - 1))[: 50 * most])
    found: dict[str, Candidate] = {}
    for at in top[np.argsort(-scores[top], kind="stable")]:  # of equals, the oldest comes first
        fingerprint, body, passage = database.execute(
            "SELECT fingerprint, body, text FROM passages JOIN items "
            "ON items.number = item WHERE passages.number = ?",
            (int(numbers[at]),),
        ).fetchone()
        if fingerprint not in found:
            item = Item.model_validate_json(body)
            found[fingerprint] = Candidate(item, passage, cosines.item(at), bm25.item(at))
        if len(found) == most:
            break
    return list(found.values())
