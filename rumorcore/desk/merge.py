"""Two people's changes to one item, joined where they touch different things."""

from typing import Any

from rumorcore.core import Case, Review
from rumorcore.desk.edits import review_of
from rumorcore.desk.items import Collection, Item

_ABSENT = object()


class OverlapError(Exception):
    """Both changed the same thing, in different ways."""


def merged(base: Item, mine: Item, theirs: Item) -> Item:
    if isinstance(base, Collection) or isinstance(mine, Collection):
        return mine.model_copy(update=_merged(dict(base), dict(mine), dict(theirs)))
    assert not isinstance(theirs, Collection)
    fields = _merged(*map(_fields, (base, mine, theirs)))
    # Corrections and quotations go by a passage's place, and by the claim as it was worded.
    for one, other in ((mine, theirs), (theirs, mine)):
        if _read(one) != _read(base) and _marks(other) != _marks(base):
            raise OverlapError
    review = Review(**fields["review"]) if mine.review or theirs.review else None
    return mine.model_copy(update=fields | {"review": review})


def _fields(case: Case) -> dict[str, Any]:
    fields = dict(case) | {"review": dict(review_of(case))}
    fields.pop("notes", None)  # not stored
    return fields


def _read(case: Case) -> object:
    return case.claim, [piece.text for piece in case.evidence]


def _marks(case: Case) -> object:
    review = review_of(case)
    return review.bearings, [quote for quote in review.quotes if quote.passage is not None]


def _merged(base: Any, mine: Any, theirs: Any) -> Any:
    if theirs in (base, mine):
        return mine
    if mine == base:
        return theirs
    base = {} if base is _ABSENT else base
    if not all(isinstance(side, dict) for side in (base, mine, theirs)):
        raise OverlapError
    values = {
        key: _merged(*(side.get(key, _ABSENT) for side in (base, mine, theirs)))
        for key in mine | theirs
    }
    return {key: value for key, value in values.items() if value is not _ABSENT}
