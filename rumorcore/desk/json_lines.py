"""A whole desk as JSON Lines: a case or a collection a line."""

import json
from collections.abc import Iterable, Iterator

from rumorcore.core import Cascade, Claim
from rumorcore.core.errors import InputError
from rumorcore.desk.items import Collection, Item
from rumorcore.desk.store import Desk


def export_lines(desk: Desk) -> Iterator[str]:
    for item in desk:
        yield f"{item.to_json()}\n"


def import_lines(desk: Desk, lines: Iterable[bytes]) -> int:
    """Adds what the desk lacks, and says how many. One bad line leaves the desk as it was."""
    numbered = enumerate(lines, 1)
    return desk.add_new([_item(number, line) for number, line in numbered if line.strip()])


def _item(number: int, line: bytes) -> Item:
    try:
        match json.loads(line):
            case {"posts": _} as fields:
                return Cascade(**fields)
            case {"claim": _} as fields:
                return Claim(**fields)
            case {"version": _, "name": _} | {"version": _, "cases": _} as fields:
                return Collection(**fields)
    except InputError as error:
        raise InputError(f"Line {number:,}: {error} Nothing was imported.") from error
    except (ValueError, TypeError, RecursionError):
        pass
    raise InputError(
        f"Line {number:,} is not a case as a desk exports it, so nothing was imported. "
        "Open other files one by one."
    )
