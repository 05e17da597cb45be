"""Two people's changes to one item, joined where they touch different things."""

from collections.abc import Hashable
from typing import Any

from rumorcore.core import Case, Review
from rumorcore.core.judgements import judgements_of, slot_of, with_judgements
from rumorcore.core.review import Judgement
from rumorcore.desk.edits import review_of
from rumorcore.desk.items import Collection, Item

_ABSENT = object()
_SIGNED = {"author", "organisation", "names"}


class OverlapError(Exception):
    """Both changed the same thing, in different ways."""


def merged(base: Item, mine: Item, theirs: Item) -> Item:
    if isinstance(base, Collection) or isinstance(mine, Collection):
        return mine.model_copy(update=_merged(dict(base), dict(mine), dict(theirs)))
    assert not isinstance(theirs, Collection)
    sides = (base, mine, theirs)
    fields = _merged(*(dict(case) | {"review": None, "notes": []} for case in sides))
    case = mine.model_copy(update=fields)
    if not (mine.review or theirs.review):
        return case
    judgements = [_judgements(side) for side in sides]
    values = _merged(*({slot: own.value for slot, own in side.items()} for side in judgements))
    before, *after = judgements
    kept = []
    for slot, value in values.items():
        copies = [side[slot] for side in after if slot in side and side[slot].value == value]
        # The side that changed a judgement knows more about it, such as the passage that it lost.
        kept.append(next((own for own in copies if own != before.get(slot)), copies[0]))
    reviews = [review_of(side) for side in sides]
    signed = _merged(*(own.model_dump(include=_SIGNED) for own in reviews))
    latest = max(filter(None, (own.date for own in reviews[1:])), default=None)
    changed_by = reviews[1 if reviews[1] != reviews[0] else 2].changed_by
    review = Review(**signed, date=latest, changed_by=changed_by)
    return case.replace(review=with_judgements(review, kept, case.material))


def _judgements(case: Case) -> dict[Hashable, Judgement]:
    return {
        (slot_of(own), own.replaced and repr(own.value), own.post): own
        for own in judgements_of(review_of(case), case.material)
    }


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
