"""The `rumorcore` command. Each command imports torch, if at all, only once its input is read."""

import io
import os
import sys

import typer

from rumorcore.cli import app, convert, download, evaluate, predict, publish, report, train
from rumorcore.cli.console import say
from rumorcore.schema.errors import RumorcoreError

commands = typer.Typer(
    help="Explore and predict rumors from reply cascades and from claims with evidence.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    app.app,
    predict.predict,
    convert.convert,
    report.report,
    download.download,
    train.train,
    evaluate.evaluate,
    publish.publish,
):
    commands.command()(command)


def main(arguments: list[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # whatever the console's own encoding
    try:
        commands(arguments, prog_name="rumorcore")
    except RumorcoreError as error:
        say(f"Error: {error}")
        sys.exit(2)
    except BrokenPipeError:  # whoever was reading, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
