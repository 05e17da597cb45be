"""What users take away: reports, tables and graphs. `service.exports` decides what goes in them."""

from pathlib import Path

_BESIDE = ("posts", "accounts", "edges", "passages", "dictionary", "about")


def table_paths(out: Path, style: str) -> dict[str, Path]:
    """`out` is the workbook, or else the table of threads, with the others beside it."""
    beside = {name: out.with_suffix(f".{name}{out.suffix}") for name in _BESIDE}
    return ({} if style == "xlsx" else beside) | {"threads": out}
