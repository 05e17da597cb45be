"""Ratios of times, with their spread, and peaks of memory."""

import multiprocessing
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from statistics import median
from typing import Any, NamedTuple, TypeVar

import psutil

T = TypeVar("T")
Work = Callable[[], object]
GB = 1e9


class Row(NamedTuple):
    work: str
    baseline: str
    result: str
    target: str
    met: bool | None
    """None where there is no target."""


def seconds(work: Work) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def in_turn(ours: Work, baseline: Work, repeats: int) -> list[tuple[float, float]]:
    """Alternating, so that a change in the machine's speed falls on both. The first pair warms."""
    return [(seconds(ours), seconds(baseline)) for _ in range(repeats + 1)][1:]


def _ratio(ratios: list[float], pairs: list[tuple[float, float]], words: str) -> str:
    ours, theirs = (median(side) for side in zip(*pairs, strict=True))
    spread = f"{min(ratios):.2f} to {max(ratios):.2f}; " if ratios[1:] else ""
    return f"{median(ratios):.2f} {words} ({spread}{ours:.3g} s against {theirs:.3g} s)"


def faster(work: str, baseline: str, pairs: list[tuple[float, float]], least: float) -> Row:
    ratios = [theirs / ours for ours, theirs in pairs]
    result = _ratio(ratios, pairs, "times as fast")
    return Row(work, baseline, result, f"at least {least:g}", median(ratios) >= least)


def costs(work: str, baseline: str, pairs: Iterable[tuple[float, float]], most: float) -> Row:
    pairs = list(pairs)
    ratios = [ours / theirs for ours, theirs in pairs]
    result = _ratio(ratios, pairs, "times the time")
    return Row(work, baseline, result, f"at most {most:g}", median(ratios) <= most)


def holds(work: str, peak: float, most: float) -> Row:
    return Row(work, "", f"{peak / GB:.2f} GB", f"under {most:g} GB", peak < most * GB)


def memory_ratio(work: str, baseline: str, ours: float, theirs: float, most: float) -> Row:
    sizes = f"{ours / 1e6:,.0f} MB against {theirs / 1e6:,.0f} MB"
    result = f"{ours / theirs:.2f} times the memory ({sizes})"
    return Row(work, baseline, result, f"at most {most:g}", ours <= most * theirs)


@dataclass
class Memory:
    start: int
    peak: int

    @property
    def growth(self) -> int:
        return self.peak - self.start


@contextmanager
def watched(pid: int | None = None) -> Iterator[Memory]:
    """A process's resident memory, sampled while the block runs."""
    process, done = psutil.Process(pid), threading.Event()
    memory = Memory(*[process.memory_info().rss] * 2)

    def sample() -> None:
        while not done.wait(0.005):
            try:
                memory.peak = max(memory.peak, process.memory_info().rss)
            except psutil.NoSuchProcess:
                return

    sampler = threading.Thread(target=sample)
    sampler.start()
    try:
        yield memory
    finally:
        done.set()
        sampler.join()


def in_new_process(function: Callable[..., T], *arguments: Any) -> T:
    """So that what earlier work left in memory is not counted."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()
