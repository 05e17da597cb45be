"""Cascades, claims and predictions, with their limits and errors."""

from rumorcore.core.cascade import Cascade
from rumorcore.core.claim import Claim
from rumorcore.core.passage import Evidence
from rumorcore.core.post import Attachment, Post, User
from rumorcore.core.prediction import Notice, Prediction
from rumorcore.core.review import Quote, Review

Case = Cascade | Claim

__all__ = [
    "Attachment",
    "Cascade",
    "Case",
    "Claim",
    "Evidence",
    "Notice",
    "Post",
    "Prediction",
    "Quote",
    "Review",
    "User",
]
