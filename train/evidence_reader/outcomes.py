"""What a reader says of labelled claims, by the same steps as a user's prediction."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rumorcore.backends.bases import Bases
from rumorcore.core.fields import CLAIM_LABELS
from rumorcore.models.evidence.network import EvidenceReader
from rumorcore.verify.claims.reading import PassageReader
from rumorcore.verify.claims.verdict import Verdict, material_of, verdict_of
from train.evidence_reader.examples import Example


class Outcome(NamedTuple):
    example: Example
    verdict: Verdict
    material: str

    @property
    def is_right(self) -> bool:
        return self.verdict.label == self.example.label


def outcomes_of(reader: EvidenceReader, examples: Sequence[Example], bases: Bases) -> list[Outcome]:
    readings = PassageReader(reader, bases).read([example.case for example in examples])
    verdicts = map(verdict_of, readings)
    return [
        Outcome(example, verdict, material_of(example.case, read, verdict))
        for example, read, verdict in zip(examples, readings, verdicts, strict=True)
    ]


def by_source(outcomes: Sequence[Outcome]) -> dict[str, list[Outcome]]:
    grouped: dict[str, list[Outcome]] = {}
    for outcome in outcomes:
        grouped.setdefault(outcome.example.source, []).append(outcome)
    return grouped


def targets_of(outcomes: Sequence[Outcome]) -> np.ndarray:
    return np.array([CLAIM_LABELS.index(outcome.example.label) for outcome in outcomes])


def probabilities_of(outcomes: Sequence[Outcome]) -> np.ndarray:
    return np.array([outcome.verdict.probabilities for outcome in outcomes])
