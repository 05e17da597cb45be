import typer

from rumorcore.cli.console import show
from rumorcore.cli.options import Columns, DateOrder, Encoding, Files
from rumorcore.cli.reading import Reading, options_of


def convert(
    files: Files,
    columns: Columns = None,
    encoding: Encoding = "utf-8",
    date_order: DateOrder = None,
) -> None:
    """Write any readable file in rumorcore's format, one item a line.

    Example: rumorcore convert comments.csv --column text=Comment > threads.jsonl
    """
    reading = Reading(files, options_of(columns, encoding, date_order))
    for case in reading.cases:
        show(case.to_json())
    reading.summarise()
    raise typer.Exit(1 if reading.failures else 0)
