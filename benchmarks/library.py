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
from rumorcore.evidence.matching import Matcher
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
    vectors = Matcher(Bases(cache=DiskCache())).encode([check.passages()[0] for check in checks])
    words, chance = [check.passages()[0].split() for check in checks], random.Random(0)
    entries = [(check, check.passages(), vectors[at, None]) for at, check in enumerate(checks)]
    for number in range(len(checks), size):
        a, b = chance.sample(range(len(checks)), 2)
        text = " ".join(words[a][: len(words[a]) // 2] + words[b][len(words[b]) // 2 :])
        entries.append(
            (Item(id=str(number), claim=text), [text], (vectors[a] + vectors[b])[None] / 2)
        )
    Store(path).put(entries, "benchmark")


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
