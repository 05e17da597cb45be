"""Bearings that are given, and not read: a reviewer's, or a published fact-check's rating."""

from dataclasses import replace

import numpy as np

from rumorcore.core import Claim
from rumorcore.models.evidence.head import BEARINGS
from rumorcore.verify.claims.reading import Basis, PassageReading


def with_given_bearing(claim: Claim, reading: PassageReading) -> PassageReading:
    """The reviewer's word comes first. A rating counts only for the claim that it was found for."""
    reviewed = claim.review.bearings.get(reading.index) if claim.review else None
    rated = claim.evidence[reading.index].rating_means
    if rated and rated.claim.split() == claim.claim.split():
        reading = _given(reading, rated.bearing, "rating")
    if reviewed and reviewed != BEARINGS[reading.bearing]:
        reading = _given(reading, reviewed, "review")
    return reading


def _given(reading: PassageReading, bearing: str, basis: Basis) -> PassageReading:
    certain = np.eye(len(BEARINGS))[BEARINGS.index(bearing)]
    return replace(reading, probabilities=certain, basis=basis)
