"""How a search of the library grows with it. Times are the processor's, not the clock's."""

import random
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks import data
from benchmarks.measure import Row, costs, holds, in_new_process, watched
from rumorcore.backends.bases import Bases
from rumorcore.backends.cache import DiskCache
from rumorcore.backends.encoder import DEFAULT_ENCODER
from rumorcore.backends.pair_model import ENGLISH_BASE
from rumorcore.backends.reranker import DEFAULT_RERANKER
from rumorcore.evidence.items import Item
from rumorcore.evidence.library import Library
from rumorcore.evidence.store import Store
from train.library import rows_of

SMALL, LARGE = 10_000, 100_000
ROUNDS, QUERIES_A_ROUND = 3, 8


class Forgetful:
    """A cache that keeps nothing, so that every search does all its work."""

    def get(self, keys: object) -> dict[bytes, np.ndarray]:
        return {}

    def put(self, rows: object) -> None:
        pass


def _checks_and_queries() -> tuple[list[Item], list[str]]:
    count = ROUNDS * QUERIES_A_ROUND
    try:
        checks = [Item(**row) for row in rows_of("snopes-checks")[:SMALL]]
        return checks, [row["claim"] for row in rows_of("snopes-posts")[:count]]
    except FileNotFoundError:
        texts = data.texts(SMALL + count)
        return [Item(claim=text[:500]) for text in texts[:SMALL]], texts[SMALL:]


def _fill(path: Path, checks: list[Item], size: int) -> None:
    """Past the real checks, each item joins the halves of two, and has their mean vector."""
    texts, chance = [check.passages()[0] for check in checks], random.Random(0)
    vectors = list(Bases(cache=DiskCache()).encoder(DEFAULT_ENCODER).encode(texts).vectors)
    items, words = list(checks), [text.split() for text in texts]
    for number in range(len(checks), size):
        a, b = chance.sample(range(len(checks)), 2)
        text = " ".join(words[a][: len(words[a]) // 2] + words[b][len(words[b]) // 2 :])
        items.append(Item(id=f"joined-{number}", claim=text))
        vectors.append((vectors[a] + vectors[b]) / 2)
    by_text = {item.passages()[0]: own for item, own in zip(items, vectors, strict=True)}
    store = Store(path)
    store.put(items, "benchmark")
    with store.transaction(write=True) as database:
        database.execute("UPDATE passages SET english = 1")
        for number, text in database.execute("SELECT number, text FROM passages").fetchall():
            row = (number, str(DEFAULT_ENCODER), by_text[text].astype("<f2").tobytes())
            database.execute("INSERT INTO vectors VALUES (?, ?, ?)", row)


def _searches(large: Path, small: Path, queries: list[str]) -> tuple[list, int]:
    bases = Bases(cache=Forgetful())
    bases.encoder(DEFAULT_ENCODER).load()
    bases.reranker(DEFAULT_RERANKER).load()
    bases.pair_model(ENGLISH_BASE).load()
    libraries = [Library(large, bases), Library(small, bases)]
    libraries[1].search(queries[0])

    def each(library: Library, some: list[str]) -> float:
        start = time.process_time()
        for query in some:
            library.search(query)
        return (time.process_time() - start) / len(some)

    with watched() as memory:
        libraries[0].search(queries[0])
        rounds = [queries[at::ROUNDS] for at in range(ROUNDS)]
        pairs = [tuple(each(library, some) for library in libraries) for some in rounds]
    return pairs, memory.growth


def library_search() -> Iterator[Row]:
    checks, queries = _checks_and_queries()
    with tempfile.TemporaryDirectory() as folder:
        large, small = Path(folder, "large"), Path(folder, "small")
        _fill(large, checks, LARGE)
        _fill(small, checks, SMALL)
        pairs, growth = in_new_process(_searches, large, small, queries)
    work = f"A warm search of a library of {LARGE:,}"
    yield costs(f"{work}, in processor time", f"{SMALL:,} items", pairs, 3)
    yield holds(f"{work}, beyond the models", growth, 1)


BENCHMARKS = (library_search,)
