"""What a reader says of labelled claims, by the same steps as a user's prediction."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rumorcore.core.fields import CLAIM_LABELS
from rumorcore.models.evidence.protocol import PassageReader
from rumorcore.verify.claims.reading import read_claims
from rumorcore.verify.claims.verdict import Verdict, material_of, verdict_of
from train.evidence_reader.examples import Example


class Outcome(NamedTuple):
    example: Example
    verdict: Verdict
    material: str
    is_doubted: bool
    """However sure, it is not conclusive: a passage opposes it, or some evidence went unread."""

    @property
    def is_right(self) -> bool:
        return self.verdict.label == self.example.label


def outcomes_of(reader: PassageReader, examples: Sequence[Example]) -> list[Outcome]:
    readings = read_claims(reader, [example.case for example in examples])
    verdicts = map(verdict_of, readings)
    return [
        Outcome(
            example,
            verdict,
            material_of(example.case, read, verdict),
            verdict.opposing is not None or any(reading.share_read < 1 for reading in read),
        )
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
