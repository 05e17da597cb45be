"""The sources on this computer: the library, the desk's rated cases and a post's own note."""

from collections.abc import Iterator

from rumorcore.core import Cascade, Claim, Review
from rumorcore.core.text.wording import rating_words
from rumorcore.core.text.words import forms_of
from rumorcore.evidence.items import Item
from rumorcore.evidence.sources.base import Lead, Search, Source

_FROM_THE_LIBRARY = 6
_FROM_THE_DESK = 12


def _in_library(search: Search) -> Iterator[Lead]:
    for query in search.queries.values():
        for candidate in search.library.candidates(query, _FROM_THE_LIBRARY, search.progress):
            yield Lead(candidate.item, "library")


def _other_checks(search: Search) -> list[Item]:
    """A case's copies are no evidence for it. They are known by a finding on the same wording."""
    own = search.case.review or Review()
    judged = [old.claim for old in own.lapsed if old.kind in ("rating", "conclusion")]
    judged.append(search.case.wording if own.has_finding else None)
    wordings = [forms_of(wording) for wording in judged if wording]
    return [
        _check_of(case, case.review)
        for case in search.rated
        if case.review and case.review.rating and case.claim.strip()
        if not (wordings and forms_of(case.claim) in wordings)
    ]


def _check_of(case: Claim, review: Review) -> Item:
    """Never with its conclusion, which may be a draft, or edited since it was published."""
    return Item(
        id=case.id,
        claim=case.claim,
        rating=rating_words(str(review.rating)),
        date=review.date.isoformat() if review.date else None,
        publisher=review.author or "This desk",
        url=review.url,
    )


def _on_desk(search: Search) -> Iterator[Lead]:
    if checks := _other_checks(search):
        for query in search.queries.values():
            for candidate in search.library.matcher.nearest(query, checks, _FROM_THE_DESK):
                yield Lead(candidate.item, "desk")


def note_of(search: Search) -> str | None:
    return search.case.source.community_note if isinstance(search.case, Cascade) else None


def _note(search: Search) -> Iterator[Lead]:
    yield Lead(Item(text=note_of(search), publisher="Community Notes"), "note", cited=True)


LIBRARY = Source(
    "library",
    "The library",
    _in_library,
    applies=lambda search: len(search.library),
    setup="The library would show whether a claim was checked before, and it is empty. Add your "
    "own checks or the public feed on the Library page, or by command: rumorcore library add.",
)
DESK = Source("desk", "Rated cases", _on_desk, applies=lambda search: search.rated)
NOTE = Source("note", "The Community Note", _note, applies=note_of)
