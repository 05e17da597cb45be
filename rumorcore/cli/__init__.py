"""The `rumorcore` command. Each command imports torch, if at all, only once its input is read."""

import io
import os
import sys
from importlib import import_module

import typer

import rumorcore
from rumorcore.cli.console import say

_COMMANDS = (
    "app",
    "check",
    "predict",
    "convert",
    "report",
    "download",
    "train",
    "evaluate",
    "publish",
)


def _program(arguments: list[str]) -> typer.Typer:
    """Only the command that is asked for is imported, so that the app starts sooner."""
    program = typer.Typer(
        help="Explore and predict rumors from reply cascades and from claims with evidence.",
        callback=lambda: None,  # a lone command still goes by its name
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    for name in [name for name in arguments[:1] if name in _COMMANDS] or _COMMANDS:
        program.command()(getattr(import_module(f"rumorcore.cli.{name}"), name))
    return program


def main(arguments: list[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # whatever the console's own encoding
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        _program(arguments)(arguments, prog_name="rumorcore")
    except rumorcore.RumorcoreError as error:
        say(f"Error: {error}")
        sys.exit(2)
    except BrokenPipeError:  # whoever was reading, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
