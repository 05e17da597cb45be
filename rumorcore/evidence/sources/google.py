"""Google's Fact Check Tools, where a key is set. It gives sites' own ratings, and no articles."""

from collections.abc import Iterator
from typing import Any

from rumorcore.core.errors import NetworkError
from rumorcore.core.settings import Settings
from rumorcore.evidence.claim_review import checks_in
from rumorcore.evidence.sources.base import Lead, Search, Source
from rumorcore.ingest.articles import publisher_of
from rumorcore.web import client

_PAGES = 2


def gather(search: Search) -> Iterator[Lead]:
    for claim in search.sent_queries:
        query = {"query": claim, "pageSize": "10"}
        for _ in range(_PAGES):
            answer = _call(query, search.settings)
            for check in checks_in(answer):
                site = {"publisher": publisher_of(check.url), "from_page": True}
                yield Lead(check.model_copy(update=site), "google")
            if not answer.get("nextPageToken"):
                break
            query["pageToken"] = answer["nextPageToken"]


def _call(query: dict[str, str], settings: Settings) -> dict[str, Any]:
    """Google's own messages are never passed on, as they could repeat the key."""
    assert settings.google_key
    address = f"{settings.google_api.rstrip('/')}/v1alpha1/claims:search"
    query = query | {"key": settings.google_key.get_secret_value()}
    request = client.Request("google", address, query, configured=True, follows_redirects=False)
    try:
        return client.send(request, settings).json()
    except client.StatusError as error:
        if error.status in (401, 403) or "API_KEY_INVALID" in str(error.body):
            raise NetworkError(
                "Google refused the key. Check RUMORCORE_GOOGLE_KEY, and that its project has the "
                "Fact Check Tools API turned on."
            ) from None
        raise NetworkError(str(error)) from None


SOURCE = Source(
    "google",
    "Google's Fact Check Tools",
    gather,
    applies=lambda search: search.settings.google_key,
    outside="google",
    sends=lambda search: f"Sends the claim to {publisher_of(search.settings.google_api)}.",
    setup="Google's Fact Check Tools would show the ratings of fact-checkers worldwide. Set "
    "RUMORCORE_GOOGLE_KEY to a key for that API.",
)
