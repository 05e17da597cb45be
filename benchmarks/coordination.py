"""Finding coordination in a large table, beside coordination_network_toolkit."""

import csv
import io
import os
import resource
import sqlite3
from collections.abc import Iterator
from contextlib import closing, redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np

from benchmarks.measure import Row, costs, faster, holds, in_new_process
from rumorcore.ingest import Options
from rumorcore.ingest.actions import Action, Actions
from rumorcore.stories.coordination import WINDOW
from rumorcore.stories.coordination.search import groups_in

MANY, FEW = 1_000_000, 100_000
_START, _WEEK, _HOUR = 1_767_225_600, 604_800, 3_600
_HEADER = "message_id user_id username repost_id reply_id message timestamp urls"
_COLUMNS = {"id": "message_id", "user": "user_id", "text": "message", "time": "timestamp"}


class Run(NamedTuple):
    """In CPU seconds and bytes."""

    reading: float
    network: float
    ties: set[frozenset[str]]
    peak: int = 0


def _write(path: Path, count: int) -> None:
    """A week of invented posts. One in 20 is one text within an hour, and one in 100 a ring's."""
    chance = np.random.default_rng(0)
    vocabulary = np.array([f"w{at}" for at in range(30_000)], object)
    words = vocabulary[(len(vocabulary) ** chance.random((count, 14))).astype(int)]
    users, times = chance.integers(count // 5, size=count), chance.integers(_WEEK, size=count)
    viral, ringed = np.arange(count // 20), np.arange(count - count // 100, count)
    words[viral], times[viral] = words[0], chance.integers(_HOUR, size=len(viral))
    leaders = ringed - ringed % 5  # rings of five accounts, with five bursts each
    words[ringed], times[ringed] = words[leaders], times[leaders] + ringed % 5 * 10
    users[ringed] = ringed // 25 * 5 + ringed % 5 + count
    with path.open("w", newline="") as file:
        csv.writer(file).writerow(_HEADER.split())
        csv.writer(file).writerows(
            (at, f"u{users[at]}", f"demo_{users[at]}", "", "", " ".join(words[at]), time, "")
            for at, time in zip(np.argsort(times), np.sort(times) + _START, strict=True)
        )


def _cpu() -> float:
    """With that of finished child processes."""
    return sum(os.times()[:4])


def _ours(path: Path) -> Run:
    start = _cpu()
    actions = [own for own in Actions([path], Options(_COLUMNS)) if isinstance(own, Action)]
    read = _cpu()
    ties = {frozenset(tie.accounts) for group in groups_in(actions) for tie in group.ties}
    peak = 1_024 * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return Run(read - start, _cpu() - read, ties, peak)


def _toolkit(path: Path) -> Run:
    from multiprocessing import active_children, set_start_method

    from coordination_network_toolkit import compute_networks, preprocess

    set_start_method("fork", force=True)  # or its workers' imports would count
    database, start = str(path.with_suffix(".db")), _cpu()
    with redirect_stdout(io.StringIO()):
        preprocess.preprocess_csv_files(database, [str(path)])
        read = _cpu()
        compute_networks.compute_co_tweet_network(database, WINDOW, min_edge_weight=5, n_threads=1)
    for worker in active_children():
        worker.join()
    end = _cpu()
    with closing(sqlite3.connect(database)) as rows:
        pairs = rows.execute("SELECT user_1, user_2 FROM co_tweet_network WHERE user_1 < user_2")
        return Run(read - start, end - read, set(map(frozenset, pairs)))


def coordination() -> Iterator[Row]:
    with TemporaryDirectory() as folder:
        small, large = Path(folder, "few.csv"), Path(folder, "many.csv")
        in_new_process(_write, small, FEW)
        few, theirs = in_new_process(_ours, small), in_new_process(_toolkit, small)
        in_new_process(_write, large, MANY)
        many = in_new_process(_ours, large)
    assert few.ties == theirs.ties and len(many.ties) == len(few.ties) * MANY // FEW
    work, toolkit = "Coordination in {:,} posts", "coordination_network_toolkit's co-tweet network"
    whole, part, their_whole = (run.reading + run.network for run in (many, few, theirs))
    yield holds(work.format(MANY), many.peak, 2)
    yield costs(f"{work.format(MANY)}, in CPU time", f"{FEW:,} posts", [(whole, part)], 12)
    yield faster(f"{work.format(FEW)}, once read", toolkit, [(few.network, theirs.network)], 3)
    yield faster(f"{work.format(FEW)}, from the file", toolkit, [(part, their_whole)], 3)


BENCHMARKS = (coordination,)
