"""What the experiments share: their data, their working folder and their results."""

import json
import platform
from functools import cache
from pathlib import Path
from typing import Any

from rumorcore.backends.encoder import DEFAULT_ENCODER
from rumorcore.core.outputs import write_file
from rumorcore.core.settings import load_settings
from rumorcore.training.corpora import Corpus, load_corpus
from rumorcore.training.examples import Examples
from rumorcore.training.fitter import Fitter, make_fitter
from rumorcore.training.provenance import credits_of, versions

RECIPES = Path(__file__).parent / "recipes"
RESULTS = Path(__file__).parent / "results"


@cache
def corpus(name: str) -> Corpus:
    return load_corpus(name)


@cache
def examples_of(*names: str) -> Examples:
    return Examples([corpus(name) for name in names])


@cache
def fitter() -> Fitter:
    return make_fitter(DEFAULT_ENCODER, load_settings())


def work() -> Path:
    """Finished folds are kept here, so that a script that is run again goes on where it was."""
    return load_settings().cache / "runs"


def provenance(*data: Examples) -> dict[str, Any]:
    return {
        "data": {
            credit.name: credit.sha256 for examples in data for credit in credits_of(examples)
        },
        "versions": versions(),
        "device": f"{fitter().hardware.device.type}, {platform.machine()}",
    }


def write_result(name: str, result: dict[str, Any]) -> None:
    """One line for each key two levels down, which keeps the file short and its changes legible."""

    def block(value: Any, depth: int) -> str:
        if depth == 2 or not isinstance(value, dict):
            return json.dumps(value)
        indent = " " * (depth + 1)
        lines = (f"{indent}{json.dumps(k)}: {block(v, depth + 1)}" for k, v in value.items())
        return "{\n" + ",\n".join(lines) + f"\n{indent[1:]}}}"

    path = RESULTS / f"{name}.json"
    write_file(path, block(result, 0) + "\n")
    print(f"Wrote {path}")


def read_result(name: str) -> dict[str, Any]:
    return json.loads((RESULTS / f"{name}.json").read_bytes())
