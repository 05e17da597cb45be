"""Cascades, claims and predictions, with their limits and errors."""

from rumorcore.schema.cascade import Cascade
from rumorcore.schema.claim import Claim, Evidence
from rumorcore.schema.post import Attachment, Post, User
from rumorcore.schema.prediction import Notice, Prediction
from rumorcore.schema.review import Quote, Review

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
