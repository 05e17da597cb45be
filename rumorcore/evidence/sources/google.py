"""Google's Fact Check Tools, where a key is set. It gives ratings, and no articles."""

from collections.abc import Iterator
from typing import Any

from rumorcore.core import limits
from rumorcore.core.errors import NetworkError
from rumorcore.evidence.items import Item
from rumorcore.evidence.sources.base import Lead, Search, Source
from rumorcore.ingest.articles import publisher_of
from rumorcore.web import client

_PAGES = 2


def gather(search: Search) -> Iterator[Lead]:
    key = search.settings.google_key
    assert key
    query = {"key": key.get_secret_value(), "query": search.query, "pageSize": "10"}
    for _ in range(_PAGES):
        answer = _call(search, query)
        for claim in answer.get("claims") or []:
            if wording := (claim.get("text") or "").strip():
                for review in claim.get("claimReview") or []:
                    yield Lead(_item(wording, review), "google")
        if not answer.get("nextPageToken"):
            return
        query["pageToken"] = answer["nextPageToken"]


def _call(search: Search, query: dict[str, str]) -> dict[str, Any]:
    """Google's own messages are never passed on, as they could repeat the key."""
    address = f"{search.settings.google_api.rstrip('/')}/v1alpha1/claims:search"
    request = client.Request("google", address, query, configured=True, follows_redirects=False)
    try:
        return client.send(request, search.settings).json()
    except client.StatusError as error:
        if error.status in (401, 403) or "API_KEY_INVALID" in str(error.body):
            raise NetworkError(
                "Google refused the key. Check RUMORCORE_GOOGLE_KEY, and that its project has the "
                "Fact Check Tools API turned on."
            ) from None
        raise NetworkError(str(error)) from None


def _item(claim: str, review: dict[str, Any]) -> Item:
    publisher = review.get("publisher") or {}
    return Item(
        claim=claim[: limits.CLAIM_CHARACTERS.most],
        title=review.get("title"),
        url=review.get("url"),
        rating=review.get("textualRating"),
        date=(review.get("reviewDate") or "")[:10],
        publisher=publisher.get("name") or publisher.get("site"),
    )


SOURCE = Source(
    "google",
    "Google's Fact Check Tools",
    gather,
    applies=lambda search: search.settings.google_key,
    outside="google",
    sends=lambda search: f"Sends the claim to {publisher_of(search.settings.google_api)}.",
)
