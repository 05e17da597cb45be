"""Grouping many source posts into stories."""

import random
import time
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

from benchmarks import data
from benchmarks.measure import Row, Work, costs, holds, in_new_process, watched
from rumorcore.backends.bases import Bases
from rumorcore.backends.encoder import DEFAULT_ENCODER, MULTILINGUAL_ENCODER
from rumorcore.core import Cascade, Post
from rumorcore.stories.grouping import Grouping
from rumorcore.stories.story import THRESHOLD
from rumorcore.stories.threads import threads_of
from rumorcore.stories.wording import claim_wording

MANY, FEW = 50_000, 5_000


def _posts() -> list[Cascade]:
    """All worded differently, over a week: the corpus's posts, then the same less a word."""
    chance, start = random.Random(0), datetime(2026, 1, 1, tzinfo=UTC)
    texts = data.texts(MANY)
    distinct = {claim_wording(text): text for text in texts}
    while len(distinct) < MANY:
        words = chance.choice(texts).split() or [""]
        del words[chance.randrange(len(words))]
        distinct.setdefault(claim_wording(" ".join(words)), " ".join(words))
    times = (start + timedelta(weeks=chance.random()) for _ in distinct)
    return [
        Cascade(id=str(at), posts=[Post(id="1", text=text, time=next(times))])
        for at, text in enumerate(chance.sample(list(distinct.values()), MANY))
    ]


def _cpu_seconds(work: Work) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def _measure() -> tuple[float, float, float, int]:
    """Some posts are not in English. Each grouping finds both encoders' vectors in the cache."""
    posts, bases = _posts(), Bases()
    encoders = [bases.encoder(own) for own in (DEFAULT_ENCODER, MULTILINGUAL_ENCODER)]
    wordings = [claim_wording(post.text) for post in posts]
    for encoder in encoders:
        encoder.load()

    def group(count: int) -> None:
        grouping = Grouping(threads_of(posts[:count]), bases)
        for threads in grouping.groups(THRESHOLD):
            grouping.typical(threads)

    with watched() as memory:
        encoding = _cpu_seconds(lambda: [own.encode(wordings) for own in encoders])
        group(100)  # loads the language identifier
        few, many = _cpu_seconds(lambda: group(FEW)), _cpu_seconds(lambda: group(MANY))
    return encoding, few, many, memory.peak


def stories() -> Iterator[Row]:
    encoding, few, many, peak = in_new_process(_measure)
    work = f"Grouping {MANY:,} source posts"
    yield costs(f"{work}, in CPU time", "encoding them", [(many, encoding)], 0.5)
    yield costs(f"{work}, in CPU time", f"{FEW:,} posts", [(many, few)], 15)
    yield holds(f"{work}, with their encoding", peak, 3)


BENCHMARKS = (stories,)
