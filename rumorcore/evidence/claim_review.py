"""schema.org's ClaimReview, from feeds, pages and Google. Any field may be absent or a list."""

import html
import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from rumorcore.core import limits
from rumorcore.evidence.items import Item
from rumorcore.ingest.articles import publisher_of

Json = dict[str, Any]
_HOLDERS = ("dataFeedElement", "item", "@graph", "mainEntity", "review", "hasPart", "claims")


def is_markup(record: Json) -> bool:
    """A table's row may use the same names, but its values are flat."""
    keys = ("reviewRating", "claimReview", *_HOLDERS)
    nested = any(isinstance(record.get(key), dict | list) for key in keys)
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
        elif isinstance(node, dict) and node.get("claimReview"):
            waiting.append([_from_google(node, review) for review in node["claimReview"]])
        elif isinstance(node, dict):
            waiting += [node.get(key) for key in _HOLDERS]


def checks_on_page(content: bytes) -> list[Item]:
    """The checks in a page's JSON-LD, as it states them. See `of_page`."""
    if b"claimReviewed" not in content:
        return []
    from bs4 import BeautifulSoup, SoupStrainer

    limits.PAGE_TAGS.check(content.count(b"<") - content.count(b"</"))
    found: list[Item] = []
    scripts = SoupStrainer("script", type="application/ld+json")
    for script in BeautifulSoup(content, "html.parser", parse_only=scripts)("script"):
        with suppress(ValueError, RecursionError):  # broken markup leaves an ordinary article
            found += checks_in(json.loads(script.get_text(), strict=False))
    return found


def of_page(check: Item, article: Item | None) -> Item:
    """A check with its page's text and link. Its publisher is the site, whoever it names."""
    page = article.model_dump(exclude_none=True) if article else {}
    url = page.get("url") or check.url
    own: Json = {"url": url, "publisher": publisher_of(url), "from_page": True}
    return Item(**page | check.model_dump(exclude_none=True) | own)


def _from_google(claim: Json, review: Json) -> Json:
    """The Fact Check Tools API lists a claim's reviews under it, with names of its own."""
    return review | {
        "claimReviewed": claim.get("text"),
        "headline": review.get("title"),
        "reviewRating": review.get("textualRating"),
        "datePublished": _text(review.get("reviewDate"))[:10],
    }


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
