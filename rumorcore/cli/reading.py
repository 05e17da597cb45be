"""Reads the files that a command is given, and tells the user what was in them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

import typer

from rumorcore.cli.console import say
from rumorcore.corpora import CORPORA, Corpus, load_corpus
from rumorcore.corpora.catalog import corpus_at
from rumorcore.readers import Failure, Import, Options
from rumorcore.readers.tables.labels import LabelTable
from rumorcore.schema import Case
from rumorcore.schema.errors import InputError
from rumorcore.schema.fields import DateOrder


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


def labelled_data(
    data: Sequence[str], options: Options, labels: Path | None, data_dir: Path | None
) -> tuple[list[Corpus], int]:
    """Each published corpus, then the user's own files as one; and how many items failed."""
    table = LabelTable.read(labels, options) if labels else None
    corpora, files, failures = [], [], 0
    for given in data:
        if Path(given).exists() and (found := corpus_at(Path(given))):
            corpora.append(load_corpus(*found))
        elif given in CORPORA and not Path(given).exists():
            corpora.append(load_corpus(given, data_dir))
        else:
            files.append(given)
    if files:
        reading = Reading(files, options)
        name = Path(files[0]).name + (f" and {len(files) - 1} more" if files[1:] else "")
        corpora.append(Corpus(name, list(reading.cases)))
        reading.summarise()
        failures = reading.failures
    if table:
        corpora = [replace(own, cases=list(map(table.apply, own.cases))) for own in corpora]
        for note in table.notes():
            say(note)
    cases = [case for corpus in corpora for case in corpus.cases]
    unlabelled = sum(not case.label for case in cases)
    if 0 < unlabelled < len(cases):
        say(f"Skipped {unlabelled:,} unlabelled case(s).")
    return corpora, failures
