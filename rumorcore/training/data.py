"""Labelled data as a user gives it: files, corpora and cases, with a table of labels."""

import os
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from rumorcore.core import Cascade, Case, Claim
from rumorcore.core.errors import InputError
from rumorcore.ingest import Failure, Import, Options
from rumorcore.ingest.tables.labels import LabelTable
from rumorcore.training.corpora import CORPORA, Corpus, load_corpus
from rumorcore.training.corpora.catalog import corpus_at

PathLike = str | os.PathLike[str]
Say = Callable[[str], None]
"""Takes a note for the user."""


class LabelledData(NamedTuple):
    corpora: list[Corpus]
    """Each published corpus, then the user's own cases as one."""
    failures: list[Failure]


def read_labelled(
    data: Iterable[PathLike | Case],
    options: Options,
    labels: Path | None,
    data_folder: Path,
    say: Say,
) -> LabelledData:
    table = LabelTable.read(labels, options) if labels else None
    corpora: list[Corpus] = []
    files: list[str] = []
    cases: list[Case] = []
    for given in data:
        if isinstance(given, Cascade | Claim):
            cases.append(given)
        elif os.path.exists(given) and (found := corpus_at(Path(given))):
            corpora.append(load_corpus(*found))
        elif given in CORPORA and not os.path.exists(given):
            corpora.append(load_corpus(str(given), data_folder))
        else:
            files.append(os.fspath(given))
    failures = _read_files(files, options, cases, say) if files else []
    if cases:
        corpora.append(Corpus(_name_of(files), cases))
    if table:
        corpora = [
            replace(corpus, cases=list(map(table.apply, corpus.cases))) for corpus in corpora
        ]
        for note in table.notes():
            say(note)
    labelled = [bool(case.label) for corpus in corpora for case in corpus.cases]
    if any(labelled) and not all(labelled):
        say(f"Skipped {labelled.count(False):,} unlabelled case(s).")
    return LabelledData(corpora, failures)


def _read_files(files: list[str], options: Options, cases: list[Case], say: Say) -> list[Failure]:
    """Add the files' cases to `cases`, and return what could not be read."""
    reading = Import(files, options)
    items = list(reading)
    failures = [item for item in items if isinstance(item, Failure)]
    if failures and len(failures) == len(items):
        raise InputError("\n".join(map(str, failures))) from failures[0].error
    for failure in failures:
        say(f"Error: {failure}")
    say("\n".join(reading.report.lines()))
    cases += [item for item in items if not isinstance(item, Failure)]
    return failures


def _name_of(files: list[str]) -> str:
    if not files:
        return "the cases given"
    first = Path(files[0]).name
    return f"{first} and {len(files) - 1} more" if len(files) > 1 else first
