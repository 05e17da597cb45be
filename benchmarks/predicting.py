"""Encoding, prediction and investigation."""

import os
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from benchmarks import data
from benchmarks.measure import Row, costs, faster, holds, in_new_process, in_turn, seconds, watched
from rumorcore import read
from rumorcore.batch.streams import predict_stream
from rumorcore.features.version_1.cues import wording_of
from rumorcore.features.version_1.normalisation import normalize
from rumorcore.features.version_1.stance_head import post_texts
from rumorcore.predictor import Predictor
from rumorcore.runtime.cache import MemoryCache
from rumorcore.runtime.encoder import DEFAULT_ENCODER
from rumorcore.schema import Cascade
from rumorcore.threads.what_if import AddReply


class Forgetful:
    """Loaded models that meet each piece of work as new text."""

    def __init__(self) -> None:
        self.predictor = Predictor()
        self.encoder = self.predictor.member("psin").encoder
        self.predictor.predict(data.shaped("star", ["The bridge has closed", "Who says so?"]))

    def forget(self) -> None:
        self.encoder.cache = MemoryCache()
        normalize.cache_clear()
        wording_of.cache_clear()

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        self.forget()
        return self.encoder.encode(texts).vectors

    def predict(self, cascades: Sequence[Cascade]) -> None:
        self.forget()
        list(predict_stream(self.predictor, cascades))


def encoding() -> Iterator[Row]:
    from sentence_transformers import SentenceTransformer

    ours = Forgetful()
    theirs = SentenceTransformer(DEFAULT_ENCODER.name, revision=DEFAULT_ENCODER.revision)
    posts = [post.text for cascade in data.threads() for post in cascade.posts]
    texts = [text for text in map(normalize, posts) if text][:5_000]
    np.testing.assert_allclose(ours.encode(texts[:200]), theirs.encode(texts[:200]), atol=1e-4)
    pairs = [
        (seconds(lambda: ours.encode(texts)), seconds(lambda: theirs.encode(texts)))
        for _ in range(2)
    ]
    yield faster("Encoding 5,000 posts", "sentence-transformers' `encode`", pairs, 1.7)


def _one_thread() -> tuple[list[tuple[float, float]], int]:
    with watched() as memory:
        own, cascade = Forgetful(), data.shaped("bushy tree", data.texts(100))
        texts = post_texts(cascade)
        pairs = in_turn(lambda: own.predict([cascade]), lambda: own.encode(texts), 9)
    return pairs, memory.peak


def one_thread() -> Iterator[Row]:
    pairs, peak = in_new_process(_one_thread)
    yield costs("Warm prediction, 100 posts", "encoding them", pairs, 1.25)
    yield holds("Warm prediction, 100 posts", peak, 1.5)


def many_threads() -> Iterator[Row]:
    own, threads, pairs = Forgetful(), data.threads()[:1_000], []
    for start in range(0, len(threads), 200):
        part = threads[start : start + 200]
        texts = [text for cascade in part for text in post_texts(cascade)]
        pairs.append((seconds(partial(own.predict, part)), seconds(partial(own.encode, texts))))
    yield costs("`predict`, 1,000 threads, 200 at a time", "encoding them", pairs, 1.15)
    total, posts = sum(ours for ours, _ in pairs), sum(cascade.size for cascade in threads)
    rate = f"{len(threads) / total:.1f} threads, or {posts / total:.0f} posts, a second"
    yield Row("`predict`, 1,000 threads", "", rate, "", None)
    hours = 1_000_000 * total / len(threads) / 3600
    yield Row("`predict`, a million threads", "", f"{hours:.1f} hours, at that rate", "", None)


def _large(shape: str) -> tuple[list[tuple[float, float]], int]:
    own, texts = Forgetful(), data.texts(20_000)
    large, small = data.shaped(shape, texts), data.shaped(shape, texts[::10])
    with watched() as memory:
        times = [seconds(partial(own.predict, [cascade])) for cascade in (small, large, small)]
    return [(times[1], times[0]), (times[1], times[2])], memory.peak


def shapes() -> Iterator[Row]:
    for shape in data.SHAPES:
        pairs, peak = in_new_process(_large, shape)
        yield costs(f"`predict`, {shape} of 20,000 posts", "2,000 posts", pairs, 12)
        yield holds(f"`predict`, {shape} of 20,000 posts", peak, 3)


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


BENCHMARKS = (encoding, one_thread, many_threads, shapes, investigation)
