"""The desk, as its cases multiply and its threads grow."""

import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from benchmarks import data
from benchmarks.measure import Row, Work, costs
from rumorcore.core import Claim, Evidence, Review
from rumorcore.desk import Desk, edits

FEW, MANY, PAGE = 1_000, 10_000, 10
SEARCHES = ("police", "the attack", "breaking news report", "hostages cafe", "zebra", "no")


def _cpu_pairs(ours: Work, baseline: Work, calls: int) -> list[tuple[float, float]]:
    """By CPU time, so that neither other programs nor the disk's flushes count."""

    def each(work: Work) -> float:
        start = time.process_time()
        for _ in range(calls):
            work()
        return (time.process_time() - start) / calls

    return [(each(ours), each(baseline)) for _ in range(8)][1:]


def _filled(path: Path, count: int) -> Desk:
    desk = Desk(path)
    desk.add_new(
        Claim(
            id=str(at),
            claim=text[:2_000],
            evidence=[Evidence(text=text)] * 3,
            review=Review(rating=("false", "true", None)[at % 3]),
        )
        for at, text in enumerate(data.texts(count))
    )
    return desk


def _editing(desk: Desk, posts: int) -> Work:
    saved = desk.add(data.shaped("bushy tree", data.texts(posts)))

    def edit() -> None:
        nonlocal saved
        assert saved.item.kind == "cascade"
        saved = desk.save(saved, edits.with_review(saved.item, conclusion=f"{saved.revision}"))

    return edit


def desk() -> Iterator[Row]:
    works: dict[str, Callable[[Desk], object]] = {
        "Listing": lambda desk: (desk.recent(most=PAGE), desk.recent(rating="true", most=PAGE)),
        "Searching": lambda desk: [desk.recent(words, most=PAGE) for words in SEARCHES],
    }
    with tempfile.TemporaryDirectory() as folder:
        many, few = (_filled(Path(folder, str(count)), count) for count in (MANY, FEW))
        for name, work in works.items():
            pairs = _cpu_pairs(partial(work, many), partial(work, few), 100)
            yield costs(f"{name} a desk of {MANY:,} cases (CPU time)", f"{FEW:,} cases", pairs, 3)
        pairs = _cpu_pairs(_editing(few, 20_000), _editing(few, 20), 30)
        yield costs("Saving an edit to a thread of 20,000 posts (CPU time)", "20 posts", pairs, 1.2)
        many.close()
        few.close()


BENCHMARKS = (desk,)
