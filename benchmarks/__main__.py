"""Runs the named benchmarks, or all of them, and keeps their rows in results.json."""

import json
import os
import platform
import sys
from pathlib import Path

import torch

from benchmarks import commands, data, hosting, predicting, training
from rumorcore.features.devices import choose_device

RESULTS = Path(__file__).with_name("results.json")
BENCHMARKS = {
    run.__name__: run
    for run in (
        predicting.encoding,
        training.rvnn,
        training.ebgcn,
        training.get,
        training.epochs,
        predicting.one_thread,
        predicting.many_threads,
        predicting.shapes,
        predicting.investigation,
        commands.starting,
        commands.reading,
        hosting.first_paint,
        hosting.app_in_use,
    )
}


def main(names: list[str]) -> None:
    if unknown := set(names) - BENCHMARKS.keys():
        sys.exit(f"There is no benchmark '{unknown.pop()}'. Choose from {', '.join(BENCHMARKS)}.")
    if not data.is_real():
        print(f"Without {', '.join(data.CORPORA)}, the text is invented and no result is kept.")
    machine = (
        f"{os.cpu_count()} {platform.machine()} cores, torch {torch.__version__} with "
        f"{torch.get_num_threads()} thread(s), predicting on the {choose_device().type.upper()}"
    )
    results = json.loads(RESULTS.read_bytes()) if RESULTS.exists() else {}
    for name in names or BENCHMARKS:
        rows = list(BENCHMARKS[name]())
        for row in rows:
            target = {None: "", True: f" Met: {row.target}.", False: f" MISSED: {row.target}."}
            against = f", against {row.baseline}" * bool(row.baseline)
            print(f"{row.work}{against}: {row.result}.{target[row.met]}", flush=True)
        results[name] = {"machine": machine, "rows": [row._asdict() for row in rows]}
        if data.is_real():
            ordered = {own: results[own] for own in BENCHMARKS if own in results}
            RESULTS.write_text(json.dumps(ordered, indent=1) + "\n", "utf-8")


if __name__ == "__main__":
    main(sys.argv[1:])
