"""Runs the named benchmarks, or all of them, and keeps their rows in results/.

Each module here lists its benchmarks in `BENCHMARKS`, and has a results file of its name.
"""

import json
import os
import pkgutil
import platform
import sys
from collections.abc import Callable, Iterable
from importlib import import_module
from pathlib import Path
from typing import Any

import torch

from benchmarks import data
from benchmarks.measure import Row
from rumorcore.backends.devices import choose_device

HERE = Path(__file__).parent


def benchmarks() -> dict[str, Callable[[], Iterable[Row]]]:
    names = [found.name for found in pkgutil.iter_modules([str(HERE)]) if found.name != "__main__"]
    modules = [import_module(f"benchmarks.{name}") for name in names]
    return {run.__name__: run for module in modules for run in getattr(module, "BENCHMARKS", ())}


def line_of(row: Row) -> str:
    against = f", against {row.baseline}" if row.baseline else ""
    target = {None: "", True: f" Met: {row.target}.", False: f" MISSED: {row.target}."}
    return f"{row.work}{against}: {row.result}.{target[row.met]}"


def keep(area: str, name: str, result: dict[str, Any]) -> None:
    path = HERE / "results" / f"{area}.json"
    results = json.loads(path.read_bytes()) if path.exists() else {}
    path.write_text(json.dumps(results | {name: result}, indent=1) + "\n", "utf-8")


def main(names: list[str]) -> None:
    known = benchmarks()
    if unknown := set(names) - known.keys():
        sys.exit(f"There is no benchmark '{unknown.pop()}'. Choose from {', '.join(known)}.")
    if not data.is_real():
        print(f"Without {', '.join(data.CORPORA)}, the text is invented and no result is kept.")
    machine = (
        f"{os.cpu_count()} {platform.machine()} cores, torch {torch.__version__} with "
        f"{torch.get_num_threads()} thread(s), predicting on the {choose_device().type.upper()}"
    )
    for name in names or known:
        rows = list(known[name]())
        print(*map(line_of, rows), sep="\n", flush=True)
        if data.is_real():
            area = known[name].__module__.removeprefix("benchmarks.")
            keep(area, name, {"machine": machine, "rows": [row._asdict() for row in rows]})


if __name__ == "__main__":
    main(sys.argv[1:])
