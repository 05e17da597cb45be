"""Wikipedia in the claim's language, through MediaWiki's search and TextExtracts."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import quote, urljoin

import regex

from rumorcore.core import limits
from rumorcore.core.errors import NetworkError
from rumorcore.core.text.language import language_unless
from rumorcore.core.text.words import STOP_WORDS
from rumorcore.evidence.items import Item
from rumorcore.evidence.sources.base import Lead, Search, Source
from rumorcore.ingest.articles import publisher_of
from rumorcore.web import client

_PAGES = 3
_PASSAGES_A_PAGE = 3
_LONGEST_QUERY = 300
_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]{1,100}")
_HEADING = regex.compile(r"^=+ .* =+$", regex.MULTILINE)


def address(search: Search) -> str:
    language = language_unless(["en"], search.query) or "en"
    api = search.settings.wikipedia_api
    return api.replace("{language}", {"nb": "no"}.get(language, language))


def gather(search: Search) -> Iterator[Lead]:
    api = address(search)
    # In lower case and without punctuation, no word is one of the search's operators.
    words = [word for word in _WORD.findall(search.query.lower()) if word not in STOP_WORDS]
    for hit in _hits(search, words, " ") or _hits(search, words, " OR "):
        # Whole extracts come one to a request.
        query = {"prop": "extracts", "explaintext": "1", "redirects": "1", "titles": hit["title"]}
        for page in _call(search, query)["pages"].values():
            text = _HEADING.sub("", page.get("extract") or "")[: limits.PASSAGE_CHARACTERS.most]
            if text.strip():
                item = Item(
                    title=page["title"],
                    text=_excerpts(search, text),
                    url=urljoin(api, f"/wiki/{quote(page['title'].replace(' ', '_'))}"),
                    date=(hit.get("timestamp") or "")[:10],
                    publisher="Wikipedia (excerpts, CC BY-SA 4.0)",
                )
                yield Lead(item, "wikipedia")


def _hits(search: Search, words: list[str], between: str) -> list[dict[str, Any]]:
    """A space asks for all the words, which a rumor's seldom are on one page."""
    words = list(dict.fromkeys(words))
    while len(between.join(words)) > _LONGEST_QUERY:
        words.pop()
    query = {"list": "search", "srsearch": between.join(words), "srlimit": str(_PAGES)}
    return _call(search, query)["search"][:_PAGES]


def _call(search: Search, query: dict[str, str]) -> dict[str, Any]:
    query = {"action": "query", "format": "json", **query}
    answer = client.send(
        client.Request("wikipedia", address(search), query, configured=True), search.settings
    ).json()
    if "error" in answer:  # which comes with HTTP 200
        raise NetworkError(f"It refused the request ({answer['error']['code']}). Try again later.")
    return answer["query"]


def _excerpts(search: Search, text: str) -> str:
    """The passages nearest to the claim, in the page's order."""
    page = Item(text=text)
    nearest = search.library.matcher.nearest(search.query, [page], _PASSAGES_A_PAGE)
    return "\n\n".join(sorted((found.passage for found in nearest), key=page.passages().index))


SOURCE = Source(
    "wikipedia",
    "Wikipedia",
    gather,
    applies=lambda _: True,
    outside="wikipedia",
    sends=lambda search: f"Sends the claim's words to {publisher_of(address(search))}.",
)
