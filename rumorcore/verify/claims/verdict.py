"""A claim's verdict, which follows from its passages.

The passage that takes a side most surely decides. Those that take none never outweigh it, however
many there are.
"""

import datetime
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from rumorcore.core import Claim
from rumorcore.core.fields import CLAIM_LABELS
from rumorcore.models.evidence.extract import EXTRACT_CHARACTERS
from rumorcore.models.evidence.protocol import REFUTES, SUPPORTS
from rumorcore.verify.claims.dates import over_a_year_apart
from rumorcore.verify.claims.joining import SNIPPET_CHARACTERS
from rumorcore.verify.claims.reading import PassageReading

CONFLICT_FROM = 0.7
"""Two sides conflict when each has a passage that is this sure."""
MATERIALS = {
    "sentence": "a headline or a short passage",
    "paragraph": "a paragraph or two",
    "article": "a whole article",
    "several": "several passages",
    "other-language": "evidence in other languages than English",
}
"""Kinds of evidence, each with a record of its own."""


@dataclass(frozen=True)
class Verdict:
    probabilities: np.ndarray
    """In the order of `CLAIM_LABELS`."""
    deciding: PassageReading
    """Where no passage takes a side, the one that comes nearest."""
    opposing: PassageReading | None = None
    """The surest passage on the other side."""
    conflicting: bool = False

    @property
    def label(self) -> str:
        return CLAIM_LABELS[self.probabilities.argmax()]

    @property
    def confidence(self) -> float:
        return float(self.probabilities.max())


def verdict_of(
    readings: Sequence[PassageReading], days: Mapping[int, datetime.date] | None = None
) -> Verdict:
    """`days` are the dates of the passages that have one, by their index."""
    ranked = sorted(readings, key=lambda reading: (not reading.takes_side, -reading.strength))
    deciding = ranked[0]
    others = (own for own in ranked if own.takes_side and own.bearing != deciding.bearing)
    opposing = next(others, None)
    if opposing is None or opposing.strength < CONFLICT_FROM:
        return Verdict(deciding.three_ways, deciding, opposing)

    days = days or {}
    for newer, older in ((deciding, opposing), (opposing, deciding)):
        if over_a_year_apart(days.get(older.index), days.get(newer.index)):
            return Verdict(newer.three_ways, newer, older, conflicting=True)
    sides = {reading.bearing: reading.strength for reading in (deciding, opposing)}
    true, false = sides[SUPPORTS] * (1 - sides[REFUTES]), sides[REFUTES] * (1 - sides[SUPPORTS])
    return Verdict(np.array([true, false, 1 - true - false]), deciding, opposing, conflicting=True)


def material_of(claim: Claim, readings: Sequence[PassageReading], verdict: Verdict) -> str:
    """Which of `MATERIALS` the verdict rests on."""
    if verdict.deciding.language != "en":
        return "other-language"
    if len(readings) > 1:
        return "several"
    length = len(claim.evidence[verdict.deciding.index].text)
    if length > EXTRACT_CHARACTERS:
        return "article"
    return "sentence" if length <= SNIPPET_CHARACTERS else "paragraph"
