"""Labelled cases with where they came from."""

import csv
import hashlib
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib.resources import files

from rumorcore.core import Case

VALIDATION_FOLD = -1
"""The fold of cases that the corpus's authors set aside for validation."""


@dataclass(frozen=True)
class Corpus:
    name: str
    cases: list[Case]
    folds: dict[str, int] = field(default_factory=dict)
    """The authors' folds, by case id. A case in none of them is always trained on."""
    credit: str = "Supplied by whoever trained this checkpoint"
    licence: str = "Not stated"

    @cached_property
    def digest(self) -> str:
        digest = hashlib.sha256()
        for case in self.cases:
            digest.update(case.to_json().encode())
        return digest.hexdigest()


@cache
def event_folds() -> dict[str, int]:
    """The fixed folds of PHEME's and twitter-threads' events."""
    lines = (
        (files("rumorcore.training.corpora") / "event-folds.csv").read_text("utf-8").splitlines()
    )
    return {row["event"]: int(row["fold"]) for row in csv.DictReader(lines)}
