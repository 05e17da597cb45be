"""An item as a piece of evidence, when a held piece is brought up to date, and what is a copy."""

from typing import TYPE_CHECKING

from rumorcore.core import Evidence
from rumorcore.core.identity import digest
from rumorcore.core.passage import Checked, RatingMeaning, statement_of
from rumorcore.core.text.words import forms_of
from rumorcore.evidence.items import Item, page_key

if TYPE_CHECKING:
    from rumorcore.evidence.matching import Match

_RUN_WORDS = 4
_COPIED_SHARE = 0.85


def piece_of(match: "Match", wording: str, found_by: str | None, cited: bool) -> Evidence:
    """A check is read only if its rating counts, or if it has an article that bears on the claim.

    Otherwise its words would carry a rating into the verdict that is only to be shown.
    """
    item = match.item
    about = item.model_dump(include={"title", "url", "date", "publisher", "rating"})
    if not item.claim:
        return Evidence(text=item.text or "", found_by=found_by, **about)
    is_read = item.text and (cited or match.overlaps or (item.from_page and match.related))
    return Evidence(
        text=item.text or statement_of(item.publisher, item.claim, item.rating),
        found_by=found_by,
        enabled=bool(match.bearing or is_read),
        checked=Checked(
            id=item.id,
            claim=item.claim,
            against=wording,
            same_claim=match.same_claim,
            imported=not item.from_page,
        ),
        rating_means=RatingMeaning(claim=wording, bearing=match.bearing) if match.bearing else None,
        **about,
    )


def item_of(check: Evidence) -> Item:
    """The item that a held check was made from."""
    assert check.checked
    return Item(
        **check.model_dump(include={"title", "url", "date", "publisher", "rating"}),
        id=check.checked.id,
        claim=check.checked.claim,
        text=check.text if _has_article(check) else None,
        from_page=not check.checked.imported,
    )


def _has_article(check: Evidence) -> bool:
    assert check.checked
    return check.text != statement_of(check.publisher, check.checked.claim, check.rating)


def updated(held: Evidence, new: Evidence) -> Evidence:
    """A held check as it compares now. The user's switch stays, and its text unless corrected."""
    assert held.checked
    fields = ["checked", "rating_means", "publisher"]
    if is_corrected(held, new) or not _has_article(held):
        fields += ["rating", "text", "title", "date", "url"]
    changes = {name: getattr(new, name) for name in fields}
    if all(getattr(held, name) == value for name, value in changes.items()):
        return held
    was_offered = held.rating_means or (
        _has_article(held) and (held.checked.same_claim or not held.checked.imported)
    )
    enabled = new.enabled and (held.enabled or not was_offered)
    return held.model_copy(update=changes | {"enabled": enabled})


def is_corrected(held: Evidence, new: Evidence) -> bool:
    return forms_of(held.rating or "") != forms_of(new.rating or "")


def mark_of(piece: Evidence) -> str:
    """Recognises what a local source gives, whatever claim it was found for."""
    return digest(piece.found_by, piece.text, piece.url, piece.rating)


def are_copies(first: Evidence, second: Evidence) -> bool:
    """Two publishers' checks of one claim are not copies, and nor are two checks on one page."""
    same_page = first.url is not None and page_key(first.url) == page_key(second.url)
    if first.checked and second.checked:
        same_id = first.checked.id is not None and first.checked.id == second.checked.id
        if same_id and (same_page or first.found_by == second.found_by == "desk"):
            return True
        same_checker = first.publisher == second.publisher and (
            same_id or first.date == second.date
        )
        same_claim = forms_of(first.checked.claim) == forms_of(second.checked.claim)
        return same_claim and (same_page or (same_checker and not (first.url and second.url)))
    if same_page and not (first.checked or second.checked):
        return True
    return share_text(first.text, second.text, _COPIED_SHARE)


def share_text(first: str, second: str, share: float) -> bool:
    """Whether this share of the longer text's runs of words is in the other."""
    ours, theirs = _runs(first), _runs(second)
    return len(ours & theirs) >= share * max(len(ours), len(theirs))


def _runs(text: str) -> set[tuple[str, ...]]:
    words = forms_of(text)
    return {tuple(words[at : at + _RUN_WORDS]) for at in range(max(len(words) - _RUN_WORDS, 0) + 1)}
