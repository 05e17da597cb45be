"""The cases that have been rated on the desk."""

from collections.abc import Iterator

from rumorcore.evidence.items import Item
from rumorcore.evidence.sources.base import Lead, Search, Source


def other_checks(search: Search) -> list[Item]:
    """A case is no evidence for itself."""
    itself = (search.wording, search.case.review)
    return [
        Item(
            id=case.id,
            claim=case.claim,
            rating=review.rating.replace("-", " ").capitalize(),
            date=review.date.isoformat() if review.date else None,
            publisher=review.author or "This desk",
            text=review.conclusion,
        )
        for case in search.rated
        if (review := case.review) and review.rating and case.claim.strip()
        if (case.claim, review) != itself
    ]


def gather(search: Search) -> Iterator[Lead]:
    for candidate in search.library.matcher.nearest(search.query, other_checks(search)):
        yield Lead(candidate.item, "desk")


SOURCE = Source("desk", "Rated cases", gather, applies=lambda search: search.rated)
