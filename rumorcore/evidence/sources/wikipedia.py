"""Wikipedia in the claim's language, through MediaWiki's search and TextExtracts."""

import json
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
_SECONDS = 60.0  # with no contact, Wikipedia asks for waits of up to 40
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
_WORD = regex.compile(rf"({_UNSPACED}+)|[[\p{{L}}\p{{M}}\p{{N}}]--{_UNSPACED}]{{1,100}}", regex.V1)
_HEADING = regex.compile(r"^=+ .* =+$", regex.MULTILINE)
_MAIN_WIKIS = {"wuu": "zh", "yue": "zh", "arz": "ar", "ary": "ar", "hbo": "he", "grc": "el"}
_MAIN_WIKIS |= {"nb": "no", "nn": "no", "uzs": "uz"}


def address(search: Search, query: str) -> str:
    """A variety takes its language's wiki. Other three-letter codes have a tiny wiki or none."""
    language = language_unless(["en"], query) or language_unless(["en"], search.case.wording)
    language = language or "en"
    wiki = _MAIN_WIKIS.get(language, language if len(language) == 2 else "en")
    return search.settings.wikipedia_api.replace("{language}", wiki)


def gather(search: Search) -> Iterator[Lead]:
    queries = search.sent_queries
    for query in queries:
        api, words = address(search, query), _words(query)
        hits = _hits(search, api, words, " ") or _hits(search, api, words, " OR ")
        for hit in hits[: _PAGES // len(queries)]:
            # Whole extracts come one to a request.
            ask = {"prop": "extracts", "explaintext": "1", "redirects": "1", "titles": hit["title"]}
            for page in _call(search, api, ask)["pages"].values():
                text = _HEADING.sub("", page.get("extract") or "")[: limits.PASSAGE_CHARACTERS.most]
                # The latest edit may be a typo's fix, so it does not date the text.
                edited = f", last edited {hit['timestamp'][:10]}" if hit.get("timestamp") else ""
                if text.strip():
                    item = Item(
                        title=page["title"],
                        text=_excerpts(search, query, text),
                        url=urljoin(api, f"/wiki/{quote(page['title'].replace(' ', '_'))}"),
                        publisher=f"Wikipedia (excerpts, CC BY-SA 4.0{edited})",
                    )
                    yield Lead(item, "wikipedia")


def _words(query: str) -> list[str]:
    """In lower case and without punctuation, no word is one of the search's operators.

    A script that has no spaces gives its pairs of letters.
    """
    words = []
    for match in _WORD.finditer(query.lower()):
        letters = regex.findall(r"\X", match[1] or "")
        words += list(map(str.__add__, letters, letters[1:])) or [match[0]]
    return [word for word in dict.fromkeys(words) if word not in STOP_WORDS]


def _hits(search: Search, api: str, words: list[str], between: str) -> list[dict[str, Any]]:
    """A space asks for all the words, which a rumor's seldom are on one page."""
    while len(between.join(words)) > _LONGEST_QUERY:
        words = words[:-1]
    query = {"list": "search", "srsearch": between.join(words), "srlimit": str(_PAGES)}
    return _call(search, api, query)["search"]


def _call(search: Search, api: str, query: dict[str, str]) -> dict[str, Any]:
    query = {"action": "query", "format": "json", **query}
    if (key := json.dumps([api, query])) not in search.answers:
        request = client.Request("wikipedia", api, query, configured=True, seconds=_SECONDS)
        try:
            answer = client.send(request, search.settings).json()
        except client.StatusError as error:
            if error.status in (403, 429) and not search.settings.contact:
                advice = "It allows far more with an address of yours in RUMORCORE_CONTACT."
                raise NetworkError(f"{error} {advice}") from None
            raise
        if "error" in answer:  # which comes with HTTP 200
            raise NetworkError(f"It refused the request ({answer['error']['code']}). Try later.")
        search.answers[key] = answer["query"]
    return search.answers[key]


def _excerpts(search: Search, query: str, text: str) -> str:
    """The passages nearest to the claim, in the page's order."""
    page = Item(text=text)
    nearest = search.library.matcher.nearest(query, [page], _PASSAGES_A_PAGE)
    return "\n\n".join(sorted((found.passage for found in nearest), key=page.passages().index))


def _sends(search: Search) -> str:
    wikis = {publisher_of(address(search, query)) or "" for query in search.sent_queries or [""]}
    return f"Sends the claim's words to {', '.join(sorted(wikis))}."


SOURCE = Source("wikipedia", "Wikipedia", gather, lambda _: True, "wikipedia", _sends)
