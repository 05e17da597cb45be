"""The benchmarks' rows: all of them, and the few that a user plans with."""

import json
from typing import Any

from train.tables.markdown import ROOT, table

_FOR_PLANNING = (
    "A claim with five articles, after editing one",
    "`predict`, 300 threads",
    "`predict`, one thread of 20,000 posts",
    "Grouping 50,000 source posts, in CPU time",
    "The app, with the multilingual reader too",
)


def _rows() -> list[dict[str, Any]]:
    files = sorted((ROOT / "benchmarks" / "results").glob("*.json"))
    runs = [run for file in files for run in json.loads(file.read_bytes()).values()]
    return [row | {"machine": run["machine"]} for run in runs for row in run["rows"]]


def speed() -> str:
    rows = _rows()
    machines = list(dict.fromkeys(row["machine"] for row in rows))
    cells = (
        [row["work"], row["baseline"], row["result"], machines.index(row["machine"]) + 1]
        for row in rows
    )
    legend = "".join(f"{number}. {machine}\n" for number, machine in enumerate(machines, 1))
    return f"{table(['Work', 'Against', 'Result', 'Machine'], cells)}\n{legend}"


def planning() -> str:
    first = {row["work"]: row for row in reversed(_rows())}
    cells = ([work, first[work]["baseline"], first[work]["result"]] for work in _FOR_PLANNING)
    return table(["Work", "Against", "Result"], cells)


TABLES = (speed, planning)
