"""The measured results, as the scripts in train/ wrote them."""

import json
from functools import cache
from pathlib import Path
from typing import Any

_ABOVE_APP = Path(__file__).parents[2]


@cache
def results(name: str) -> dict[str, Any]:
    installed = _ABOVE_APP / "_results"
    folder = installed if installed.is_dir() else _ABOVE_APP / "train" / "results"
    return json.loads((folder / f"{name}.json").read_bytes())
