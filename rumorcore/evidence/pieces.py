"""A lead as a piece of evidence, and whether two pieces are copies."""

from rumorcore.core import Evidence
from rumorcore.core.passage import Checked, RatingMeaning
from rumorcore.core.text.words import forms_of
from rumorcore.evidence.items import Item, page_key
from rumorcore.evidence.matching import Match
from rumorcore.evidence.sources.base import Lead

_RUN_WORDS = 4
_COPIED_SHARE = 0.85


def piece_of(lead: Lead, match: Match, wording: str) -> Evidence:
    """A check is read only if its rating counts, or if it has an article that bears on the claim.

    Otherwise its words would carry a rating into the verdict that is only to be shown.
    """
    item = lead.item
    has_article = bool(item.text) and (lead.cited or match.same_claim)
    return Evidence(
        text=item.text or _statement(item),
        **item.model_dump(include={"title", "url", "date", "publisher", "rating"}),
        found_by=lead.found_by,
        enabled=bool(not item.claim or match.bearing or has_article),
        checked=Checked(id=item.id, claim=item.claim, against=wording, same_claim=match.same_claim)
        if item.claim
        else None,
        rating_means=RatingMeaning(claim=wording, bearing=match.bearing) if match.bearing else None,
    )


def _statement(item: Item) -> str:
    claim, who = (item.claim or "").rstrip("."), item.publisher or "A fact-checker"
    if item.rating:
        return f"{who} rated the claim “{claim}” as “{item.rating}”."
    return f"{who} checked the claim “{claim}”."


def are_copies(first: Evidence, second: Evidence) -> bool:
    """Two publishers' checks of one claim are not copies, and nor are two checks on one page."""
    same_page = first.url is not None and page_key(first.url) == page_key(second.url)
    if first.checked and second.checked:
        same_checker = (first.publisher, first.date) == (second.publisher, second.date)
        same_claim = forms_of(first.checked.claim) == forms_of(second.checked.claim)
        return same_claim and (same_page or (same_checker and not (first.url and second.url)))
    if same_page and not (first.checked or second.checked):
        return True
    ours, theirs = _runs(first.text), _runs(second.text)
    return len(ours & theirs) >= _COPIED_SHARE * max(len(ours), len(theirs))


def _runs(text: str) -> set[tuple[str, ...]]:
    words = forms_of(text)
    return {tuple(words[at : at + _RUN_WORDS]) for at in range(max(len(words) - _RUN_WORDS, 0) + 1)}
