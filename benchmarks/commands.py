"""The command line: starting, and reading large files."""

import csv
import gc
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from itertools import cycle, islice
from pathlib import Path

from benchmarks import data
from benchmarks.measure import Row, costs, in_turn, memory_ratio, watched
from rumorcore import examples, read

RUMORCORE = (sys.executable, "-m", "rumorcore")


def _run(*command: str | Path) -> None:
    subprocess.run(command, check=True, capture_output=True)


def _peak(*command: str | Path) -> int:
    with (
        subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process,
        watched(process.pid) as memory,
    ):
        if process.wait():
            raise subprocess.CalledProcessError(process.returncode, command)
    return memory.peak


def starting() -> Iterator[Row]:
    baseline = partial(_run, sys.executable, "-c", "import torch")
    for arguments in (["--help"], ["convert", str(examples.path_of("bridge"))]):
        pairs = in_turn(partial(_run, *RUMORCORE, *arguments), baseline, 5)
        yield costs(f"`rumorcore {arguments[0]}`", "importing torch", pairs, 0.5)


def _write(path: Path, threads: int) -> Path:
    chosen = enumerate(islice(cycle(data.threads()[:200]), threads))
    with path.open("w", encoding="utf-8", newline="") as file:
        if path.suffix == ".jsonl":
            file.writelines(f"{cascade.to_json()}\n" for _, cascade in chosen)
            return path
        rows = (
            (f"{at}-{post.id}", post.parent and f"{at}-{post.parent}", post.text)
            for at, cascade in chosen
            for post in cascade.posts
        )
        csv.writer(file).writerows([("id", "parent", "text"), *rows])
    return path


def reading() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        for ending, kind in ((".csv", "a table"), (".jsonl", "JSON Lines")):
            large, small = (_write(Path(folder, f"{n}{ending}"), n) for n in (4_000, 400))
            gc.freeze()  # or each full collection also sweeps torch and the corpus
            pairs = in_turn(partial(read, large), partial(read, small), 5)
            gc.unfreeze()
            yield costs(f"Reading {kind}, 4,000 threads", "400 threads", pairs, 12)
        for verb in ("convert", "predict"):
            ours, theirs = (_peak(*RUMORCORE, verb, file) for file in (large, small))
            yield memory_ratio(f"`{verb}`, 4,000 lines", "400 lines", ours, theirs, 1.1)


BENCHMARKS = (starting, reading)
