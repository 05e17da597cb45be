from contextlib import closing
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from rumorcore.cli import options
from rumorcore.cli.console import say, show
from rumorcore.core.settings import default_desk, load_settings
from rumorcore.desk import Desk
from rumorcore.service import cases

desk = Typer(help="Export or import the cases that the app keeps.", no_args_is_help=True)

DeskPath = Annotated[
    Path | None, Option("--desk", help="The desk. By default, the one that `desk path` names.")
]


def _path(given: Path | None = None) -> Path:
    return load_settings(desk=given).desk or default_desk()


@desk.command()
def path() -> None:
    """Say where your desk is: RUMORCORE_DESK, or else a file in your data folder."""
    show(str(_path()))


@desk.command()
def export(
    file: DeskPath = None,
    out: Annotated[
        Path | None, Option(metavar="FILE", help="Write this file, whole or not at all.")
    ] = None,
    overwrite: options.Overwrite = False,
) -> None:
    """Write every case, one a line. For example: rumorcore desk export --out cases.jsonl"""
    with closing(Desk(_path(file))) as opened:
        if out:
            cases.back_up_desk(opened, out, overwrite)
            say(f"Wrote {out}.")
        else:
            for line in cases.export_desk(opened):
                show(line, end="")


@desk.command("import")
def import_(
    exported: Annotated[
        Path, Argument(metavar="CASES", exists=True, dir_okay=False, help="What `export` wrote.")
    ],
    file: DeskPath = None,
) -> None:
    """Add the cases that the desk lacks. For example: rumorcore desk import cases.jsonl"""
    with closing(Desk(_path(file))) as opened, exported.open("rb") as lines:
        added, notes = cases.import_desk(opened, [lines])
        say("\n".join([*notes, f"Added {added:,} to {opened.path}."]))
