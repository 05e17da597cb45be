"""The `rumorcore` command. Each command imports torch, if at all, only once its input is read."""

import io
import os
import signal
import sys
from importlib import import_module
from typing import Annotated

import typer

import rumorcore
from rumorcore.cli.console import say
from rumorcore.core.outputs import is_disk_error

_COMMANDS = (
    "app",
    "check",
    "desk",
    "library",
    "predict",
    "stories",
    "coordination",
    "convert",
    "report",
    "download",
    "train",
    "evaluate",
    "publish",
)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"rumorcore {rumorcore.__version__}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """The options that come before a command's name."""


def _program(arguments: list[str]) -> typer.Typer:
    """Only the command that is asked for is imported, so that the app starts sooner."""
    program = typer.Typer(
        help="Explore and predict rumors from reply cascades and from claims with evidence.",
        callback=_options,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    for name in [name for name in arguments[:1] if name in _COMMANDS] or _COMMANDS:
        command = getattr(import_module(f"rumorcore.cli.{name}"), name)
        if isinstance(command, typer.Typer):
            program.add_typer(command, name=name)
        else:
            program.command()(command)
    return program


def main(arguments: list[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="\n")  # the same bytes on every system
    program = _program(sys.argv[1:] if arguments is None else arguments)
    try:
        # On Windows, Typer expands *.json only in arguments that it fetches for itself.
        program(arguments, prog_name="rumorcore")
    except rumorcore.RumorcoreError as error:
        _fail(error)
    except SystemExit as ending:
        # Lightning answers SIGTERM by exiting with no code, which would pass for success.
        sys.exit(128 + signal.SIGTERM if ending.code is None else ending.code)
    except BrokenPipeError:  # whoever was reading, such as `head`, has seen enough
        _drop_unwritten_output()
    except OSError as error:
        if not is_disk_error(error):
            raise
        _fail(f"{error.filename or 'A file'} cannot be used: {error.strerror}.")


def _fail(cause: Exception | str) -> None:
    say(f"Error: {cause}")
    try:
        sys.stdout.flush()
    except OSError:
        _drop_unwritten_output()
    sys.exit(2)


def _drop_unwritten_output() -> None:
    """Or Python would try to write it once more as it exits, and print a traceback."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
