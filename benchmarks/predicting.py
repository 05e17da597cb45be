"""Encoding, prediction and investigation."""

import os
import time
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

import numpy as np

from benchmarks import data
from benchmarks.measure import Row, costs, faster, holds, in_new_process, seconds, watched
from benchmarks.release import RELEASE, beside_release
from rumorcore import read
from rumorcore.backends.cache import MemoryCache
from rumorcore.backends.encoder import DEFAULT_ENCODER
from rumorcore.core import Cascade
from rumorcore.models.checkpoints.ensemble import run_members
from rumorcore.models.stance.reply_text import opening
from rumorcore.models.threads.cues import wording_of
from rumorcore.models.threads.normalisation import normalize
from rumorcore.verify.batch.streams import predict_stream
from rumorcore.verify.predictor import Predictor
from rumorcore.verify.threads.what_if import AddReply

_MODELS_ALONE = "the thread models without the stance reader"


class _Replaceable:
    """A cache that can be emptied under the transformers which share it."""

    def __init__(self) -> None:
        self.rows = MemoryCache()

    def get(self, keys: Iterable[bytes]) -> dict[bytes, np.ndarray]:
        return self.rows.get(keys)

    def put(self, rows: dict[bytes, np.ndarray]) -> None:
        self.rows.put(rows)


class Forgetful:
    """Loaded models that meet each piece of work as new text."""

    def __init__(self) -> None:
        self.cache = _Replaceable()
        self.predictor = Predictor(cache=self.cache)
        self.predictor.using("psin").warm_up()
        self.encoder = self.predictor.bases.encoder(DEFAULT_ENCODER)
        self.predictor.predict(data.shaped("star", ["The bridge has closed", "Who says so?"]))

    def forget(self) -> None:
        self.cache.rows = MemoryCache()
        opening.cache_clear()
        normalize.cache_clear()
        wording_of.cache_clear()

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        self.forget()
        return self.encoder.encode(texts).vectors

    def predict(self, cascades: Sequence[Cascade]) -> None:
        self.forget()
        list(predict_stream(self.predictor, cascades))

    def run_models(self, cascades: Sequence[Cascade]) -> None:
        """The encoder and the four networks, without the stance reader's close reading."""
        self.forget()
        names = self.predictor.models_for("cascade")
        run_members([self.predictor.member(name) for name in names], cascades)


def encoding() -> Iterator[Row]:
    from sentence_transformers import SentenceTransformer

    ours = Forgetful()
    theirs = SentenceTransformer(ours.encoder.source.name, revision=ours.encoder.source.revision)
    posts = [post.text for cascade in data.threads() for post in cascade.posts]
    texts = [text for text in map(normalize, posts) if text][:5_000]
    np.testing.assert_allclose(ours.encode(texts[:200]), theirs.encode(texts[:200]), atol=1e-4)
    pairs = [
        (seconds(lambda: ours.encode(texts)), seconds(lambda: theirs.encode(texts)))
        for _ in range(2)
    ]
    yield faster("Encoding 5,000 posts", "sentence-transformers' `encode`", pairs, 1.7)


def _with_and_without_reading(own: Forgetful, cascades: Sequence[Cascade]) -> tuple[float, float]:
    """In processor time, which other work on the machine does not add to."""
    start = time.process_time()
    own.predict(cascades)
    middle = time.process_time()
    own.run_models(cascades)
    return middle - start, time.process_time() - middle


def _one_thread() -> tuple[list[tuple[float, float]], int]:
    with watched() as memory:
        own = Forgetful()
        threads = [[data.shaped("bushy tree", data.texts(100, 500 * at))] for at in range(7)]
        pairs = [_with_and_without_reading(own, thread) for thread in threads]
    return pairs, memory.peak


def one_thread() -> Iterator[Row]:
    pairs, peak = in_new_process(_one_thread)
    yield costs("Warm prediction, 100 posts", _MODELS_ALONE, pairs, 5)
    yield holds("Warm prediction, 100 posts", peak, 3)


def many_threads() -> Iterator[Row]:
    warm_up, threads = data.threads()[300:305], data.threads()[:300]
    pairs = beside_release([warm_up, *(threads[at : at + 100] for at in (0, 100, 200))])
    yield costs("`predict`, 300 threads, 100 at a time", f"release `{RELEASE}`", pairs, 1)
    total, posts = sum(ours for ours, _ in pairs), sum(cascade.size for cascade in threads)
    rate = f"{len(threads) / total:.1f} threads, or {posts / total:.0f} posts, a second of one core"
    yield Row("`predict`, 300 threads", "", rate, "", None)
    hours = 1_000_000 * total / len(threads) / 3600
    yield Row("`predict`, a million threads", "", f"{hours:.1f} hours of one core", "", None)


def _large() -> tuple[float, float, int]:
    own, cascade = Forgetful(), data.shaped("bushy tree", data.texts(20_000))
    with watched() as memory:
        ours, theirs = _with_and_without_reading(own, [cascade])
    return ours, theirs, memory.peak


def large_thread() -> Iterator[Row]:
    ours, theirs, peak = in_new_process(_large)
    yield costs("`predict`, one thread of 20,000 posts", _MODELS_ALONE, [(ours, theirs)], 3)
    yield holds("`predict`, one thread of 20,000 posts", peak, 3)


def _shaped(shape: str) -> tuple[list[tuple[float, float]], int]:
    """Only the networks depend on a thread's shape, so the texts repeat and are read beforehand."""
    predictor, texts = Predictor(), data.texts(100)
    large, small = (data.shaped(shape, texts * times) for times in (200, 20))
    predictor.predict(small)
    with watched() as memory:
        times = [seconds(partial(predictor.predict, cascade)) for cascade in (small, large, small)]
    return [(times[1], times[0]), (times[1], times[2])], memory.peak


def shapes() -> Iterator[Row]:
    for shape in data.SHAPES:
        pairs, peak = in_new_process(_shaped, shape)
        work = f"`predict`, {shape} of 20,000 posts already read"
        yield costs(work, "2,000 posts", pairs, 12)
        yield holds(work, peak, 3)


def investigation() -> Iterator[Row]:
    """BENCH_THREAD may name a file with the thread to investigate."""
    own, file = Forgetful(), os.environ.get("BENCH_THREAD")
    cascade = read(file)[0] if file else data.shaped("bushy tree", data.texts(500))
    assert isinstance(cascade, Cascade)
    predictor, edit = own.predictor, AddReply(cascade.source.id, "That is not true")
    steps = (
        lambda: own.predict([cascade]),
        lambda: predictor.what_if(cascade, edit),
        lambda: (predictor.influence(cascade), predictor.timeline(cascade)),
    )
    first, what_if, ranking = zip(*([*map(seconds, steps)] for _ in range(3)), strict=True)
    size, baseline = (
        f"{cascade.size} posts from {cascade.platform or 'twitter'}",
        "the first prediction",
    )
    yield costs(f"A what-if, {size}", baseline, zip(what_if, first, strict=True), 0.2)
    yield costs(f"Ranking and timeline, {size}", baseline, zip(ranking, first, strict=True), 5)


BENCHMARKS = (encoding, one_thread, many_threads, large_thread, shapes, investigation)
