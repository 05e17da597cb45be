"""What anything that reads a passage against a claim must offer."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from rumorcore.backends.transformer import Progress
from rumorcore.core import Evidence, Notice
from rumorcore.models.checkpoints.record import TrackRecord

BEARINGS = ("supports", "refutes", "reports", "neither")
SUPPORTS, REFUTES, REPORTS, NEITHER = range(len(BEARINGS))


def certainly(bearing: str) -> np.ndarray:
    """The probabilities of a bearing that is given, and not read."""
    return np.eye(len(BEARINGS))[BEARINGS.index(bearing)]


class Passage(NamedTuple):
    """One piece of evidence, with the claim to read it against."""

    claim: str
    evidence: Evidence


@dataclass(frozen=True)
class Accuracy:
    """How often a reader's verdicts were right on labelled claims."""

    records: Mapping[str, TrackRecord]
    """By kind of evidence, such as "article"."""
    overall: TrackRecord
    languages: Collection[str]
    """Those that it was measured in."""


@dataclass(frozen=True)
class Reading:
    """How one passage bears on its claim."""

    probabilities: np.ndarray
    """In the order of `BEARINGS`."""
    sentence: str
    """The sentence that decides or, where none does, the closest to the claim."""
    accuracy: Accuracy | None
    """That of whichever reader read it. Without one, no verdict is conclusive."""
    language: str = "en"
    share_read: float = 1.0
    """Below 1 where a part of the passage that may matter went unread."""
    notice: Notice | None = None
    reasons: str | None = None
    """In the reader's own words, where it has any."""

    @property
    def is_in_measured_language(self) -> bool:
        return self.language in (self.accuracy.languages if self.accuracy else ["en"])

    @property
    def three_ways(self) -> np.ndarray:
        """The probabilities of supports, refutes and neither, which takes in reports."""
        return np.append(self.probabilities[:REPORTS], self.probabilities[REPORTS:].sum())

    @property
    def bearing(self) -> int:
        """A passage takes a side only where that is likelier than that it takes none."""
        side = int(self.three_ways.argmax())
        return side if side < REPORTS else REPORTS + int(self.probabilities[REPORTS:].argmax())

    @property
    def takes_side(self) -> bool:
        return self.bearing in (SUPPORTS, REFUTES)

    @property
    def strength(self) -> float:
        """The probability of the side that it takes or, if it takes none, that it takes either."""
        sides = self.probabilities[:REPORTS]
        return float(sides.max() if self.takes_side else sides.sum())


class PassageReader(Protocol):
    @property
    def version(self) -> str:
        """Exactly which model reads, for the record."""

    def load(self) -> None:
        """Load now what the first reading would."""

    def read(self, passages: Sequence[Passage], progress: Progress | None = None) -> list[Reading]:
        """One reading a passage, which does not depend on the other passages."""
