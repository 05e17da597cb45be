"""schema.org's ClaimReview, as feeds and pages publish it. Any field may be absent or a list."""

import html
import json
from collections.abc import Iterator
from typing import Any

from rumorcore.core import limits
from rumorcore.evidence.items import Item
from rumorcore.ingest.articles import publisher_of

Json = dict[str, Any]
_HOLDERS = ("dataFeedElement", "item", "@graph", "mainEntity", "review", "hasPart")


def is_markup(record: Json) -> bool:
    """A table's row may use the same names, but its values are flat."""
    nested = any(isinstance(record.get(key), dict | list) for key in ("reviewRating", *_HOLDERS))
    return nested or "@type" in record


def checks_in(markup: Any) -> Iterator[Item]:
    """Every ClaimReview that states its claim. Other kinds of markup are passed over."""
    waiting = [markup]
    while waiting:
        node = waiting.pop()
        if isinstance(node, list):
            waiting += reversed(node)
        elif isinstance(node, dict) and _text(node.get("claimReviewed")):
            yield _check(node)
        elif isinstance(node, dict):
            waiting += [node.get(key) for key in _HOLDERS]


def checks_on_page(content: bytes, article: Item | None) -> list[Item]:
    """The page's own title, date and link fill in what its markup leaves out."""
    if b"claimReviewed" not in content:
        return []
    from bs4 import BeautifulSoup, SoupStrainer

    found: list[Item] = []
    scripts = SoupStrainer("script", type="application/ld+json")
    for script in BeautifulSoup(content, "html.parser", parse_only=scripts)("script"):
        try:
            found += checks_in(json.loads(script.get_text(), strict=False))
        except (ValueError, RecursionError):
            continue  # broken markup leaves an ordinary article
    page = article.model_dump() if article else {}
    return [Item(**page | check.model_dump(exclude_none=True)) for check in found]


def _check(review: Json) -> Item:
    url = _first(review.get("url"))
    url = url if isinstance(url, str) else None
    return Item(
        claim=_text(review["claimReviewed"])[: limits.CLAIM_CHARACTERS.most],
        title=_text(review.get("headline") or review.get("name")),
        url=url,
        rating=_rating(_first(review.get("reviewRating"))),
        date=_text(review.get("datePublished")),
        publisher=_text(review.get("publisher") or review.get("author")) or publisher_of(url),
    )


def _rating(rating: Any) -> str:
    if not isinstance(rating, dict):
        return _text(rating)
    numbers = (_text(rating.get(key)) for key in ("ratingValue", "bestRating"))
    on_scale = " of ".join(filter(None, numbers)) if _text(rating.get("ratingValue")) else ""
    return _text(rating.get("alternateName")) or _text(rating.get("name")) or on_scale


def _first(value: Any) -> Any:
    return next(iter(value), None) if isinstance(value, list) else value


def _text(value: Any) -> str:
    value = _first(value)
    if isinstance(value, dict):
        value = _first(value.get("name") or value.get("@value"))
    if value is None or isinstance(value, dict | list):
        return ""
    return " ".join(html.unescape(str(value)).split())
