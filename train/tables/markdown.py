"""Results as Markdown tables."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import mean, stdev
from typing import Any

ROOT = Path(__file__).parents[2]


def result(name: str) -> dict[str, Any]:
    return json.loads((ROOT / "train" / "results" / f"{name}.json").read_bytes())


def table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    def line(cells: Iterable[Any]) -> str:
        written = (f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in cells)
        return f"| {' | '.join(written)} |\n"

    return "".join([line(header), f"|{'---|' * len(header)}\n", *map(line, rows)])


def with_interval(scores: dict[str, Any], key: str) -> str:
    return "{:.3f} ({:.2f} to {:.2f})".format(scores[key], *scores[f"{key}_interval"])


def with_spread(values: Sequence[float]) -> str:
    return f"{mean(values):.3f} ± {stdev(values):.3f}"
