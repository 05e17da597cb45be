"""Reads the files that a command is given, and tells the user what was in them."""

import sys
from collections.abc import Iterator, Sequence
from itertools import chain

import typer

from rumorcore.cli.console import progress, say
from rumorcore.core import Case
from rumorcore.core.fields import DateOrder
from rumorcore.core.outputs import check_redirection
from rumorcore.core.settings import Settings, load_settings
from rumorcore.ingest import Failure, Import, Options
from rumorcore.service.files import chosen_columns


def options_of(columns: list[str] | None, encoding: str, date_order: DateOrder | None) -> Options:
    return Options(chosen_columns(columns or ()), encoding, date_order)


class Reading:
    """The cases in some files. Each failure is printed as it is met; with no case, it exits."""

    def __init__(
        self, files: Sequence[str], options: Options, settings: Settings | None = None
    ) -> None:
        check_redirection(sys.stdout, files)
        self.failures = 0
        self._import = Import(files, options, settings or load_settings())
        self.report = self._import.report
        cases = self._cases()
        first = next(cases, None)
        if first is None:
            raise typer.Exit(2)
        self.cases: Iterator[Case] = chain([first], cases)

    def fail(self, failure: Failure) -> None:
        self.failures += 1
        say(f"Error: {failure}")

    def summarise(self) -> None:
        say("\n".join(self.report.lines()))

    def _cases(self) -> Iterator[Case]:
        with progress("Seconds transcribed") as self._import.progress:
            for item in self._import:
                if isinstance(item, Failure):
                    self.fail(item)
                else:
                    yield item
