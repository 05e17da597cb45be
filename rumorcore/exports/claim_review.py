"""A rated case as schema.org ClaimReview, the markup that fact-checkers publish."""

import json
from datetime import date
from typing import Any

from rumorcore.core import Cascade, Case, Evidence, Review
from rumorcore.core.errors import InputError
from rumorcore.core.text.wording import rating_words
from rumorcore.ingest.articles import web_link

_ADVISED_CHARACTERS = 75  # by Google's guide to the markup
_WORST, _BEST = 1, 5
# Satire, missing context and unverified are no degrees of truth, so they get words alone.
_ON_THE_SCALE = {"false": _WORST, "mixed": 3, "mostly-true": 4, "true": _BEST}


def claim_review(case: Case, *, with_origin: bool = True) -> str:
    """JSON-LD that is safe inside a page's `<script>`. Nothing in it comes from a model."""
    review = case.review
    if review is None or review.rating is None:
        raise InputError(
            "ClaimReview publishes a person's rating, and this case has none. Rate it in the app, "
            "or give its review a rating."
        )
    if not (wording := _wording(case)):
        raise InputError("ClaimReview needs the claim that was rated. Write the claim first.")
    if review.url and not web_link(review.url):
        raise InputError(f"'{review.url}' is no web address. Write it like https://example.org/a.")
    markup = _thing(
        "ClaimReview",
        url=web_link(review.url),
        claimReviewed=wording,
        datePublished=(review.date or date.today()).isoformat(),
        author=_author(review),
        reviewRating=_rating(review.rating),
        reviewBody=review.conclusion.strip(),
        itemReviewed=_item(case) if with_origin else None,
        citation=[_citation(piece) for piece in _quoted_passages(case, review)],
    )
    text = json.dumps({"@context": "https://schema.org", **markup}, ensure_ascii=False, indent=2)
    return text.replace("<", "\\u003c") + "\n"


def advice_on(case: Case) -> list[str]:
    """What would keep the markup from being of use where it is read."""
    advice, review = [], case.review or Review()
    if not review.url:
        advice.append("ClaimReview needs the address of your published check.")
    if not (review.organisation or review.author):
        advice.append("ClaimReview needs an author: your organisation, or your name.")
    if (length := len(_wording(case))) >= _ADVISED_CHARACTERS:
        advice.append(
            f"The claim has {length:,} characters, and Google advises under {_ADVISED_CHARACTERS}. "
            "Shorten claimReviewed in the file."
        )
    return advice


def _wording(case: Case) -> str:
    return " ".join(case.wording.split())


def _author(review: Review) -> dict[str, Any] | None:
    if review.organisation:
        return _thing("Organization", name=review.organisation)
    return _thing("Person", name=review.author) if review.author else None


def _thing(kind: str, **properties: Any) -> dict[str, Any]:
    return {"@type": kind, **{name: value for name, value in properties.items() if value}}


def _rating(rating: str) -> dict[str, Any]:
    value = _ON_THE_SCALE.get(rating)
    scale = {"ratingValue": value, "worstRating": _WORST, "bestRating": _BEST} if value else {}
    return _thing("Rating", alternateName=rating_words(rating), **scale)


def _item(case: Case) -> dict[str, Any]:
    speaker, link, time = case.speaker, None, None
    if isinstance(case, Cascade):
        speaker = speaker or case.account_names().get(case.source.user or "")
        link, time = web_link(case.source.url), case.source.time
    if not (speaker or link or time):
        return {}
    return _thing(
        "Claim",
        author=speaker and _thing("Person", name=speaker),
        datePublished=time and time.date().isoformat(),
        appearance=link and [_thing("CreativeWork", url=link)],
    )


def _quoted_passages(case: Case, review: Review) -> list[Evidence]:
    quoted = {quote.passage for quote in review.quotes}
    return [piece for at, piece in enumerate(case.evidence) if at in quoted and web_link(piece.url)]


def _citation(piece: Evidence) -> dict[str, Any]:
    return _thing(
        "CreativeWork",
        url=web_link(piece.url),
        name=piece.title,
        publisher=piece.publisher and _thing("Organization", name=piece.publisher),
    )
