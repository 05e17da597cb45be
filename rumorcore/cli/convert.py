from pathlib import Path
from typing import Annotated

import typer

from rumorcore.cli.console import show
from rumorcore.cli.options import Columns, DateOrder, Encoding, Files, Overwrite
from rumorcore.cli.reading import Reading, options_of
from rumorcore.core.outputs import guard_outputs, write_file
from rumorcore.service.files import mapping_used


def convert(
    files: Files,
    columns: Columns = None,
    encoding: Encoding = "utf-8",
    date_order: DateOrder = None,
    save_mapping: Annotated[
        Path | None, typer.Option(help="Save the table's columns here, for --column @FILE.")
    ] = None,
    overwrite: Overwrite = False,
) -> None:
    """Write any readable file in rumorcore's format, one item a line.

    Example: rumorcore convert comments.csv --column text=Comment > threads.jsonl
    """
    guard_outputs([save_mapping], files, overwrite=overwrite)
    reading = Reading(files, options_of(columns, encoding, date_order))
    for case in reading.cases:
        show(case.to_json())
    reading.summarise()
    if save_mapping:
        write_file(save_mapping, mapping_used(reading.report), overwrite=overwrite)
    raise typer.Exit(1 if reading.failures else 0)
