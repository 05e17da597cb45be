"""A page on the web as an item, and a dead link's copy at the Wayback Machine."""

from collections.abc import Callable, Collection, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import Any, TypeVar
from urllib.parse import urlsplit

from rumorcore.core import limits
from rumorcore.core.errors import InputError, NetworkError, RumorcoreError
from rumorcore.core.settings import Settings
from rumorcore.evidence.claim_review import checks_on_page, of_page
from rumorcore.evidence.items import Item
from rumorcore.ingest.articles import publisher_of, web_link
from rumorcore.ingest.links.pages import article_in
from rumorcore.web import client

T = TypeVar("T")
_GONE = (404, 410)


def each_page(
    links: Iterable[str], read: Callable[[str], T], at_once: int = 12
) -> Iterator[tuple[str, T | RumorcoreError]]:
    """Each link with its result or its failure, as they arrive, so that none holds up another."""
    pool = ThreadPoolExecutor(at_once)
    try:
        readings = {pool.submit(read, link): link for link in links}
        for reading in as_completed(readings):
            link = readings[reading]
            try:
                yield link, reading.result()
            except Exception as error:  # any site can send what a parser has never met
                cause = error.cause if isinstance(error, RumorcoreError) else "It cannot be read."
                yield link, RumorcoreError(f"{link[:200]}: {cause}")
    finally:
        pool.shutdown(cancel_futures=True)


def items_on(page: client.Response) -> tuple[Item, list[Item]]:
    """The page as an article under its site's name, and the checks in its markup."""
    article = Item.of_article(article_in(page))
    article = article.model_copy(update={"publisher": publisher_of(article.url)})
    return article, [of_page(check, article) for check in checks_on_page(page.content)]


def read_page(
    link: str, source: str, settings: Settings, avoided: Collection[str], wayback: bool
) -> Item:
    """A check if the page marks up exactly one, and otherwise an article."""
    link = web_link(link) or link
    try:
        request = client.Request(source, link, size=limits.ARTICLE_BYTES, avoided=avoided)
        page = client.send(request, settings)
    except NetworkError as error:
        is_dead = not isinstance(error, client.StatusError) or error.status in _GONE
        if not (wayback and is_dead):
            raise
        try:
            return _archived(link, settings, avoided)
        except RumorcoreError as second:
            raise NetworkError(f"{error} The Wayback Machine: {second}") from None
    article, checks = items_on(page)
    return checks[0] if len(checks) == 1 else article


def _archived(link: str, settings: Settings, avoided: Collection[str]) -> Item:
    """Only ever an article: an archive's address says nothing of whose rating it holds."""
    api = settings.wayback_api.rstrip("/")
    # An empty answer comes now and then, and can depend on the link's scheme.
    capture = _capture(api, link, settings) or _capture(api, link.partition("://")[2], settings)
    if not capture:
        raise InputError("It gave no copy, though it may have one.")
    address, stamp = urlsplit(str(capture["url"])), str(capture["timestamp"])
    own = urlsplit(api)
    if is_own := f".{address.netloc}".endswith(f".{own.netloc}"):
        address = address._replace(scheme=own.scheme)
    unaltered = address.geturl().replace(f"/{stamp}/", f"/{stamp}id_/", 1)
    request = client.Request(
        "wayback", unaltered, configured=is_own, size=limits.ARTICLE_BYTES, avoided=avoided
    )
    article = Item.of_article(article_in(client.send(request, settings)))
    credit = f"{publisher_of(link)} (archived {stamp[:4]}-{stamp[4:6]}-{stamp[6:8]})"
    return article.model_copy(update={"url": address.geturl(), "publisher": credit})


def _capture(api: str, link: str, settings: Settings) -> dict[str, Any] | None:
    request = client.Request("wayback", f"{api}/wayback/available", {"url": link}, configured=True)
    snapshots = client.send(request, settings).json().get("archived_snapshots") or {}
    closest = snapshots.get("closest") or {}
    return closest if closest.get("available") and str(closest.get("status")) == "200" else None
