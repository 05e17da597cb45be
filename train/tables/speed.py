"""The benchmarks' table."""

import json

from train.tables.markdown import ROOT, table


def speed() -> str:
    files = sorted((ROOT / "benchmarks" / "results").glob("*.json"))
    runs = [run for file in files for run in json.loads(file.read_bytes()).values()]
    machines = list(dict.fromkeys(run["machine"] for run in runs))
    rows = (
        [row["work"], row["baseline"], row["result"], machines.index(run["machine"]) + 1]
        for run in runs
        for row in run["rows"]
    )
    legend = "".join(f"{number}. {machine}\n" for number, machine in enumerate(machines, 1))
    return f"{table(['Work', 'Against', 'Result', 'Machine'], rows)}\n{legend}"


TABLES = (speed,)
