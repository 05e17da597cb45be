"""Invented fact-checks and pages, and stand-ins for the services that search."""

import json

from rumorcore.core import Cascade, Review

BRIDGE = "The harbour bridge in Wexmouth has collapsed."
CHECKS = [
    {
        "id": "bridge",
        "claim": BRIDGE,
        "title": "Did Wexmouth's bridge collapse?",
        "url": "https://checks.example/bridge",
        "rating": "False",
        "date": "2026-03-01",
        "publisher": "Demo Checks",
    },
    {"id": "water", "claim": "Forty people fell ill from Dunmarsh's tap water.", "rating": "True"},
    {"id": "wolves", "claim": "Wolves are roaming central Karsholm.", "rating": "Missing context"},
    {"id": "7", "claim": "Drinking hot lemon water cures cancer.", "rating": "Pants on Fire!"},
]
STANDS = "The harbour bridge in Wexmouth has not collapsed, and is open to traffic as usual."
WIKIPEDIA, GOOGLE = "en.wikipedia.org", "factchecktools.googleapis.com"
KEY = "invented-key"


def thread(*replies, denials=(), **source):
    posts = [{"id": at, "parent": 0, "text": text} for at, text in enumerate(replies, 1)]
    stances = {str(at): "deny" if at in denials else "comment" for at in range(1, len(posts) + 1)}
    first = {"id": 0, "text": BRIDGE} | source
    return Cascade(posts=[first, *posts], review=Review(stances=stances))


def said(findings):
    return {outcome.source: str(outcome) for outcome in findings.outcomes}


def json_lines(rows):
    return "".join(f"{json.dumps(row)}\n" for row in rows)


def claim_review(check):
    return {
        "@type": "ClaimReview",
        "url": check.get("url"),
        "claimReviewed": check["claim"],
        "datePublished": check.get("date"),
        "author": {"name": check.get("publisher")},
        "reviewRating": {"alternateName": check["rating"], "ratingValue": "1", "bestRating": "5"},
    }


def feed(checks):
    """As Data Commons writes it, with the elements that hold no check."""
    items = [None, [{"@type": "MediaReview"}], *([claim_review(check)] for check in checks)]
    return {"@type": "DataFeed", "dataFeedElement": [{"item": item} for item in items]}


def page(text, title="Harbour news", markup=None):
    script = f'<script type="application/ld+json">{json.dumps(markup)}</script>' if markup else ""
    head = f"<head><title>{title}</title>{script}</head>"
    return f"<html>{head}<body><article><p>{text}</p></article></body></html>".encode()


def site(pages):
    """`pages` maps a path to its text."""

    def answer(request):
        if request.path not in pages:
            return 404, b""
        return 200, page(pages[request.path]), {"Content-Type": "text/html; charset=utf-8"}

    return answer


def wikipedia(pages):
    """`pages` maps a title to its text. A search wants all its words, unless OR joins them."""

    def answer(request):
        query = request.query
        if query.get("list") != "search":
            title = query["titles"]
            return 200, {"query": {"pages": {"1": {"title": title, "extract": pages[title]}}}}
        if len(query["srsearch"]) > 300:
            return 200, {"error": {"code": "request_too_long", "info": "Too long."}}
        words = query["srsearch"].split()
        enough = any if "OR" in words else all
        hits = [
            {"title": title, "timestamp": "2026-02-01T10:00:00Z"}
            for title, text in pages.items()
            if enough(word in text.lower().split() for word in words)
        ]
        return 200, {"query": {"search": hits[: int(query["srlimit"])]}}

    return answer


def google(checks):
    """One claim a page. Its errors repeat the key, which the real ones might."""

    def answer(request):
        if (key := request.query.get("key")) != KEY:
            details = [{"reason": "API_KEY_INVALID", "key": key}]
            return 400, {"error": {"code": 400, "message": f"Bad key {key}", "details": details}}
        at = int(request.query.get("pageToken", 0))
        if at >= len(checks):
            return 200, {}
        review = {"url": checks[at].get("url"), "textualRating": checks[at]["rating"]}
        claims = [{"text": checks[at]["claim"], "claimReview": [review]}, {}]
        return 200, {"claims": claims, "nextPageToken": str(at + 1)}

    return answer
