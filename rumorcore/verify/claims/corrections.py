"""Bearings that are given and not read: by a published rating, by a date, or by the reviewer."""

from dataclasses import replace

from rumorcore.core import Claim
from rumorcore.core.prediction import Basis
from rumorcore.models.evidence.protocol import BEARINGS, certainly
from rumorcore.verify.claims.dates import is_outdated
from rumorcore.verify.claims.reading import PassageReading


def with_given_bearing(claim: Claim, reading: PassageReading) -> PassageReading:
    """The reviewer's word comes first. A rating counts only for the claim that it was found for."""
    piece = claim.evidence[reading.index]
    reviewed = claim.review.bearings.get(reading.index) if claim.review else None
    if (rated := piece.rating_means) and rated.claim.split() == claim.claim.split():
        reading = _given(reading, rated.bearing, "rating")
    if reading.takes_side and is_outdated(claim, piece, reading.language):
        reading = _given(reading, "neither", "date")
    if reviewed and reviewed != BEARINGS[reading.bearing]:
        reading = _given(reading, reviewed, "review")
    return reading


def _given(reading: PassageReading, bearing: str, basis: Basis) -> PassageReading:
    probabilities = certainly(bearing)
    return replace(reading, probabilities=probabilities, basis=basis, share_read=1, reasons=None)
