"""Some files, what was read from them, and the visitor's choices for reading each."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from uuid import uuid4

import streamlit as st

from rumorcore.core import Case
from rumorcore.core.errors import RumorcoreError
from rumorcore.ingest import Failure, Import, Options, Upload
from rumorcore.ingest.tables.table import Table


@dataclass(eq=False)
class Intake:
    uploads: Sequence[Upload]
    items: list[Case | Failure]
    notes: list[str]
    tables: list[tuple[Upload, Table]]
    """The first rows of each table, with the file that it is in."""
    questions: list[tuple[Upload, Failure]]
    """The failures that a choice would mend."""
    known: frozenset[int] = frozenset()
    """The marks of the cases that were there before the latest change."""
    key: str = field(default_factory=lambda: uuid4().hex)

    @classmethod
    def of(cls, uploads: Sequence[Upload]) -> "Intake":
        uploads = [replace(upload, options=options_for(upload)) for upload in uploads]
        reading = Import(uploads)
        with st.spinner("Reading…"):
            items = list(reading)
        notes = reading.report.lines() if uploads else []
        return cls(uploads, items, notes, reading.tables, reading.questions)

    @classmethod
    def of_text(cls, text: str) -> "Intake":
        return cls.of([Upload("The pasted text", text.encode(errors="replace"))])

    def adding(self, uploads: Sequence[Upload]) -> "Intake":
        fresh = [upload for upload in uploads if upload not in self.uploads]
        return replace(Intake.of([*self.uploads, *fresh]), known=frozenset(self.marks))

    def without(self, upload: Upload) -> "Intake":
        return Intake.of([own for own in self.uploads if own is not upload])

    def choosing(self, upload: Upload, options: Options) -> "Intake":
        """Read again, with other options for one file. They last for as long as the visit."""
        st.session_state.setdefault("reading-options", {})[_identity(upload)] = options
        return self.adding(())

    @cached_property
    def cases(self) -> list[Case]:
        return [item for item in self.items if not isinstance(item, Failure)]

    @cached_property
    def failures(self) -> list[Failure]:
        return [item for item in self.items if isinstance(item, Failure)]

    @cached_property
    def marks(self) -> list[int]:
        return [hash(case.to_json()) for case in self.cases]

    @property
    def to_open(self) -> int | None:
        """Where among the cases the largest new one is."""
        sizes = [case.size if case.kind == "cascade" else 0 for case in self.cases]
        new = (at for at, mark in enumerate(self.marks) if mark not in self.known)
        return max(new, key=sizes.__getitem__, default=None)

    def is_question(self, failure: Failure) -> bool:
        """Whether a form asks about this failure, so that no error need be shown."""
        remedy = failure.error.remedy
        if remedy and remedy.setting == "column":
            return any(failure.place == table.name for _, table in self.tables)
        return any(failure is own for _, own in self.questions)


def options_for(upload: Upload) -> Options:
    return st.session_state.get("reading-options", {}).get(_identity(upload), Options())


def in_words(error: RumorcoreError) -> str:
    """The error without the command line's flag."""
    return f"{error.cause} {error.remedy.advice}." if error.remedy else str(error)


def _identity(upload: Upload) -> tuple[str, int]:
    return upload.name, hash(upload.content)
