"""Web search, through SearXNG or Brave.

Only the results' links are used. A snippet is too short to be evidence, and Brave's terms do not
let one be stored.
"""

from collections.abc import Iterator
from itertools import chain, zip_longest

import regex

from rumorcore.core.errors import NetworkError, RumorcoreError
from rumorcore.core.settings import Settings
from rumorcore.core.text.language import language_unless
from rumorcore.core.text.words import STOP_WORDS
from rumorcore.evidence.items import Item, page_key
from rumorcore.evidence.pieces import share_text
from rumorcore.evidence.sources.base import Lead, Search, Source
from rumorcore.evidence.sources.links import elsewhere, is_page, read_pages
from rumorcore.ingest.articles import publisher_of
from rumorcore.web import client

MOST_PAGES = 10
_RESULTS_A_QUERY = 10
_PASSAGES_A_PAGE = 2
_SHORT_PAGE_PASSAGES = 4
_COPIED_SHARE = 0.7  # of two whole pages, each with its own headline and credits
_MOST_WORDS, _MOST_KEYWORDS, _LONGEST_QUERY = 32, 10, 360
# Without punctuation at its edges, no word is an operator, nor a "!bang" that sends it elsewhere.
_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+(?:['’.,-][\p{L}\p{M}\p{N}]+)*")
_FACT_CHECK = {
    "ar": "تدقيق حقيقة",
    "de": "Faktencheck",
    "es": "verificación bulo",
    "fa": "راستی‌آزمایی",
    "fr": "vérification infox",
    "hi": "फैक्ट चेक",
    "id": "cek fakta",
    "it": "verifica bufala",
    "ja": "ファクトチェック",
    "ko": "팩트체크",
    "nl": "factcheck",
    "pt": "checagem boato",
    "ru": "проверка фейк",
    "tr": "iddiası doğru mu",
    "uk": "перевірка фейк",
    "zh": "辟谣",
}


def queries_for(claim: str) -> list[str]:
    """Its words, its keywords with "fact check", and its keywords alone if it is long."""
    words = _WORD.findall(claim)
    keywords = list(dict.fromkeys(word for word in words if word.lower() not in STOP_WORDS))
    short = " ".join(keywords[:_MOST_KEYWORDS])[:_LONGEST_QUERY]
    debunk = _FACT_CHECK.get(language_unless(["en"], claim) or "", "fact check")
    queries = [" ".join(words[:_MOST_WORDS])[:_LONGEST_QUERY], f"{short} {debunk}"]
    return [*queries, short] if len(keywords) > _MOST_KEYWORDS else queries


def gather(search: Search) -> Iterator[Lead | RumorcoreError]:
    ask = _searxng if search.settings.searxng else _brave
    results = []
    try:
        for query in chain.from_iterable(map(queries_for, search.sent_queries)):
            results.append(ask(query, search.settings)[:_RESULTS_A_QUERY])
    except RumorcoreError as error:
        yield error
    in_turn = [link for rank in zip_longest(*results) for link in rank if link and is_page(link)]
    links = list({page_key(link): link for link in elsewhere(search, in_turn)}.values())
    pages: list[Item] = []
    for found in read_pages(search, dict.fromkeys(links[:MOST_PAGES], "search"), "search"):
        if isinstance(found, RumorcoreError):
            yield found
        elif not any(_is_copy(found.item, page) for page in pages):
            pages.append(found.item)
            text = _excerpts(search, found.item)
            yield Lead(found.item.model_copy(update={"text": text}), "search")


def _is_copy(page: Item, other: Item) -> bool:
    """A check is kept though another site has copied its text."""
    return not page.claim and share_text(page.text or "", other.text or "", _COPIED_SHARE)


def _excerpts(search: Search, page: Item) -> str:
    """The passages nearest to the claim, each with the next, and the page's first and last.

    A debunk's nearest passage often only repeats the claim, and its answer stands in those.
    """
    body = Item(text=page.text)
    passages = body.passages()
    if len(passages) <= _SHORT_PAGE_PASSAGES:
        return body.text or ""
    kept = {0, len(passages) - 1}
    for query in search.sent_queries:
        for found in search.library.matcher.nearest(query, [body], _PASSAGES_A_PAGE):
            kept |= {at := passages.index(found.passage), min(at + 1, len(passages) - 1)}
    return "\n\n".join(
        passages[at] if not at or at - 1 in kept else f"[…] {passages[at]}" for at in sorted(kept)
    )


def _searxng(query: str, settings: Settings) -> list[str]:
    address = f"{str(settings.searxng).rstrip('/').removesuffix('/search')}/search"
    asked = {"q": query, "format": "json"}
    request = client.Request("search", address, asked, configured=True, follows_redirects=False)
    try:
        answer = client.send(request, settings).json()
    except client.StatusError as error:
        if error.status == 403:
            raise NetworkError("SearXNG refused. Add json to its search.formats setting.") from None
        raise
    if not answer["results"] and answer.get("unresponsive_engines"):
        raise NetworkError("SearXNG's engines did not answer. Try again later.")
    return [result.get("url") for result in answer["results"]]


def _brave(query: str, settings: Settings) -> list[str]:
    assert settings.brave_key
    plain = dict.fromkeys(("text_decorations", "spellcheck", "operators"), "false")
    request = client.Request(
        "search",
        f"{settings.brave_api.rstrip('/')}/res/v1/web/search",
        {"q": query, "count": _RESULTS_A_QUERY, **plain},
        configured=True,
        headers={
            "X-Subscription-Token": settings.brave_key.get_secret_value(),
            "Accept": "application/json",
        },
    )
    try:
        answer = client.send(request, settings).json()
    except client.StatusError as error:
        if error.status in (401, 403) or "TOKEN_INVALID" in str(error.body):
            raise NetworkError("Brave refused the key. Check RUMORCORE_BRAVE_KEY.") from None
        raise
    return [result.get("url") for result in (answer.get("web") or {}).get("results") or []]


def _sends(search: Search) -> str:
    engine = publisher_of(search.settings.searxng or search.settings.brave_api)
    return f"Sends the claim to {engine}, and opens up to {MOST_PAGES} of its results."


SOURCE = Source(
    "search",
    "Web search",
    gather,
    applies=lambda search: search.settings.searxng or search.settings.brave_key,
    outside="search",
    sends=_sends,
    setup="Web search would find news and debunks. Set RUMORCORE_SEARXNG to the address of a "
    "SearXNG server, or RUMORCORE_BRAVE_KEY to a key for Brave's Search API.",
)
