"""Reads the files that a command is given, and tells the user what was in them."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

import typer

from rumorcore.cli.console import say
from rumorcore.core import Case
from rumorcore.core.errors import InputError
from rumorcore.core.fields import DateOrder
from rumorcore.core.outputs import check_redirection
from rumorcore.ingest import Failure, Import, Options


def options_of(columns: list[str] | None, encoding: str, date_order: DateOrder | None) -> Options:
    chosen = {}
    for pair in columns or ():
        field, equals, name = pair.partition("=")
        if not equals:
            raise InputError(f"--column takes FIELD=NAME, such as text=Comment, not '{pair}'.")
        chosen[field.strip().lower()] = name.strip()
    return Options(chosen, encoding, date_order)


class Reading:
    """The cases in some files. Each failure is named as it is met."""

    def __init__(self, files: Sequence[str], options: Options) -> None:
        check_redirection(sys.stdout, files)
        self.failures = 0
        self._import = Import(files, options)
        cases = self._cases(self._import)
        first = next(cases, None)
        if first is None:
            raise typer.Exit(2)
        self.cases: Iterator[Case] = chain([first], cases)

    def fail(self, failure: Failure) -> None:
        self.failures += 1
        say(f"Error: {failure}")

    def summarise(self) -> None:
        say("\n".join(self._import.report.lines()))

    def _cases(self, items: Iterable[Case | Failure]) -> Iterator[Case]:
        for item in items:
            if isinstance(item, Failure):
                self.fail(item)
            else:
                yield item
