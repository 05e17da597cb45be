"""Reads a user's files into cases. The app, the commands and `rumorcore.read` all come here."""

import json
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from uuid import uuid4

from rumorcore.core import Cascade, Case
from rumorcore.core.errors import InputError, RumorcoreError
from rumorcore.core.fields import DateOrder
from rumorcore.core.settings import Settings, load_settings
from rumorcore.ingest import Failure, Import, Options, Source, Upload
from rumorcore.ingest.report import Report
from rumorcore.ingest.tables.table import Table


class Cases(list[Case]):
    """A list of cases. `notes` says what was read, merged, set aside and left out."""

    notes: list[str]
    failures: list[Failure]


def read(
    *sources: Source,
    columns: Mapping[str, str] | None = None,
    encoding: str = "utf-8",
    date_order: DateOrder | None = None,
) -> Cases:
    """Read every thread and claim in some files, folders, links or DataFrames.

    Anything that was skipped or left empty gives a warning. If nothing can be read, the first
    error is raised.

    Args:
        sources: Paths, links to posts on Bluesky or Mastodon, or pandas DataFrames.
        columns: A table's column for each field, such as {"text": "Comment"}.
        encoding: The files' text encoding, where no byte order mark gives it.
        date_order: "dmy" or "mdy", for dates such as 01/02/2026.

    Returns:
        A list of cases, whose `notes` are the lines that `rumorcore convert` prints.
    """
    found = Import(sources, Options(columns or {}, encoding, date_order), load_settings())
    items = list(found)
    cases = Cases(item for item in items if not isinstance(item, Failure))
    cases.failures = [item for item in items if isinstance(item, Failure)]
    cases.notes = found.report.lines()
    if cases.failures and not cases:
        failure = cases.failures[0]
        failure.error.args = (str(failure),)
        raise failure.error
    for problem in (*cases.failures, *found.report.notes):
        warnings.warn(str(problem), stacklevel=2)
    return cases


def chosen_columns(choices: Iterable[str]) -> dict[str, str]:
    """Columns from `FIELD=NAME` pairs and `@FILE` saved mappings. Later choices win."""
    chosen: dict[str, str] = {}
    for choice in choices:
        name, equals, column = choice.partition("=")
        if choice.startswith("@"):
            try:
                chosen |= load_mapping(Path(choice[1:]).read_bytes())
            except OSError as error:
                raise InputError(f"{choice[1:]} cannot be opened: {error.strerror}.") from error
        elif equals:
            chosen[name.strip().lower()] = column.strip()
        else:
            raise InputError(f"--column takes FIELD=NAME, such as text=Comment, not '{choice}'.")
    return chosen


def mapping_json(columns: Mapping[str, str]) -> str:
    return json.dumps(dict(columns), indent=2, ensure_ascii=False) + "\n"


def mapping_used(report: Report) -> str:
    """The saved form of the one mapping that an import's tables had."""
    if len(report.mappings) != 1:
        count = len(report.mappings)
        raise InputError(f"No mapping was saved: the files have {count} kinds of table, not one.")
    ((_, choices),) = report.mappings.values()
    return mapping_json(choices)


def load_mapping(content: bytes) -> dict[str, str]:
    try:
        mapping = json.loads(content)
    except (ValueError, RecursionError):
        mapping = None
    if not isinstance(mapping, dict) or not all(isinstance(own, str) for own in mapping.values()):
        raise InputError('This is not a saved mapping, which looks like {"text": "Comment"}.')
    return mapping


def in_words(error: RumorcoreError) -> str:
    """An error as a page shows it, without the command line's flag."""
    return f"{error.cause} {error.remedy.advice}." if error.remedy else str(error)


@dataclass(eq=False)
class Intake:
    """Some uploads and what was read from them. Each change returns a new intake."""

    uploads: Sequence[Upload]
    settings: Settings | None
    items: list[Case | Failure]
    notes: list[str]
    tables: list[tuple[Upload, Table]]
    """The first rows of each table, with the file that it is in."""
    questions: list[tuple[Upload, Failure]]
    """The failures that another option would mend."""
    known: frozenset[int] = frozenset()
    """The hashes of the cases that were there before the latest change."""
    key: str = field(default_factory=lambda: uuid4().hex)

    @classmethod
    def of(cls, uploads: Sequence[Upload], settings: Settings | None = None) -> "Intake":
        """Without `settings`, no link is fetched."""
        found = Import(uploads, settings=settings)
        items = list(found)
        notes = found.report.lines() if uploads else []
        return cls(uploads, settings, items, notes, found.tables, found.questions)

    @classmethod
    def of_text(cls, text: str, settings: Settings | None = None) -> "Intake":
        return cls.of([Upload("The pasted text", text.encode(errors="replace"))], settings)

    def adding(self, uploads: Sequence[Upload]) -> "Intake":
        return self._next([*self.uploads, *(own for own in uploads if own not in self.uploads)])

    def choosing(self, upload: Upload, options: Options) -> "Intake":
        """Read again, with other options for one file."""
        changed = replace(upload, options=options)
        return self._next([changed if own is upload else own for own in self.uploads])

    def joins(self, other: "Intake") -> bool:
        """Whether reading both sets of files together gives a thread that neither gives alone."""
        return not _threads(other.adding(self.uploads)) <= _threads(self) | _threads(other)

    @cached_property
    def cases(self) -> list[Case]:
        return [item for item in self.items if not isinstance(item, Failure)]

    @cached_property
    def failures(self) -> list[Failure]:
        return [item for item in self.items if isinstance(item, Failure)]

    @property
    def to_open(self) -> int | None:
        """The position in `cases` of the largest new one."""
        sizes = [case.size if isinstance(case, Cascade) else 0 for case in self.cases]
        new = (at for at, own in enumerate(self._hashes) if own not in self.known)
        return max(new, key=sizes.__getitem__, default=None)

    def is_question(self, failure: Failure) -> bool:
        """Whether a form can ask about this failure, so that no error need be shown."""
        if failure.error.remedy and failure.error.remedy.setting == "column":
            return any(failure.place == table.name for _, table in self.tables)
        return any(failure is own for _, own in self.questions)

    @cached_property
    def _hashes(self) -> list[int]:
        return [hash(case.to_json()) for case in self.cases]

    def _next(self, uploads: Sequence[Upload]) -> "Intake":
        return replace(Intake.of(uploads, self.settings), known=frozenset(self._hashes))


def _threads(intake: Intake) -> set[tuple[str, int]]:
    return {(case.text, case.size) for case in intake.cases if isinstance(case, Cascade)}
