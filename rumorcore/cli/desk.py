import os
import sys
from contextlib import closing
from pathlib import Path
from typing import Annotated

import platformdirs
from typer import Argument, Option, Typer

from rumorcore.cli.console import say
from rumorcore.desk import Desk, DeskError
from rumorcore.desk.json_lines import export_lines, import_lines

desk = Typer(help="Export or import the cases that the app keeps.", no_args_is_help=True)

DeskPath = Annotated[
    Path | None, Option("--desk", help="The desk. By default, the one that `desk path` names.")
]


def _default_path() -> Path:
    named = os.environ.get("RUMORCORE_DESK")
    return Path(named) if named else platformdirs.user_data_path("rumorcore") / "desk.sqlite"


@desk.command()
def path() -> None:
    """Say where your desk is: RUMORCORE_DESK, or else a file in your data folder."""
    print(_default_path())


@desk.command()
def export(file: DeskPath = None) -> None:
    """Write every case, one a line. For example: rumorcore desk export > cases.jsonl"""
    with closing(Desk(file or _default_path())) as opened:
        if opened.path and not opened.path.exists():
            raise DeskError(f"There is no desk at {opened.path}. Name one with --desk.")
        sys.stdout.writelines(export_lines(opened))


@desk.command("import")
def import_(
    cases: Annotated[Path, Argument(exists=True, dir_okay=False, help="What `export` wrote.")],
    file: DeskPath = None,
) -> None:
    """Add the cases that the desk lacks. For example: rumorcore desk import cases.jsonl"""
    with closing(Desk(file or _default_path())) as opened, cases.open("rb") as lines:
        say(f"Added {import_lines(opened, lines):,} to {opened.path}.")
