"""Runs every check, goes on past a failure, and exits with 1 if there was one."""

import argparse
import json
import platform
import sys
import traceback
from pathlib import Path
from typing import Any

import torch

from benchmarks.gpu_check.checks import Check, every_check
from benchmarks.gpu_check.stand_ins import offline
from rumorcore.backends.devices import choose_device
from rumorcore.core.errors import RumorcoreError
from rumorcore.core.outputs import check_output, write_file

_GPU_SIZE = 50


def outcome_of(check: Check) -> dict[str, Any]:
    try:
        return {"check": check.name, "passed": True, **check.run()}
    except Exception as error:  # time on a GPU is dear, so one run should find every fault
        traceback.print_exc()
        return {"check": check.name, "passed": False, "error": f"{type(error).__name__}: {error}"}


def line_of(outcome: dict[str, Any]) -> str:
    details = [
        f"{key.replace('_', ' ')} {value:,.4g}" if isinstance(value, float) else str(value)
        for key, value in outcome.items()
        if key not in ("check", "passed")
    ]
    return f"{'ok    ' if outcome['passed'] else 'FAILED'} {outcome['check']}: {', '.join(details)}"


def run(device: torch.device, size: int, out: Path) -> bool:
    hardware = torch.cuda.get_device_name(device) if device.type == "cuda" else platform.machine()
    machine = (
        f"{device} ({hardware}), torch {torch.__version__}, {torch.get_num_threads()} thread(s)"
    )
    print(f"On {machine}.")
    outcomes: list[dict[str, Any]] = []
    with offline() as stand_ins:
        for name in stand_ins:
            print(f"{name} is not on this computer: one of its shape with random weights is used.")
        record = {"machine": machine, "size": size, "random_weights": stand_ins, "checks": outcomes}
        for check in every_check(device, size):
            outcomes.append(outcome_of(check))
            print(line_of(outcomes[-1]), flush=True)
            write_file(out, json.dumps(record, indent=1) + "\n")
    print(f"Wrote {out}.")
    return all(outcome["passed"] for outcome in outcomes)


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.gpu_check", description=__doc__)
    parser.add_argument("--device", default="cuda", help="cuda, cuda:N, mps, or cpu to rehearse")
    parser.add_argument("--size", type=int, help=f"scales the work: 1 on a CPU, else {_GPU_SIZE}")
    parser.add_argument("--out", type=Path, default=Path("build", "gpu-check.json"))
    given = parser.parse_args(arguments)
    try:
        device = choose_device(given.device)
        check_output(given.out)
        passed = run(device, given.size or (1 if device.type == "cpu" else _GPU_SIZE), given.out)
    except RumorcoreError as error:
        parser.exit(2, f"Error: {error}\n")
    sys.exit(0 if passed else 1)


if __name__ == "__main__":
    main()
