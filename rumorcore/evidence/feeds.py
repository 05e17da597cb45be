"""Fact-checkers' RSS and Atom feeds.

A feed has no field for a claim or a rating, and its headlines often state the correction. So each
entry's page is fetched, and gives the checks in its markup, or else an article.
"""

import io
from collections.abc import Iterator
from urllib.parse import urlsplit

from rumorcore.core import limits
from rumorcore.core.errors import InputError, RumorcoreError
from rumorcore.core.settings import Settings
from rumorcore.evidence.items import Item
from rumorcore.evidence.pages import each_page, items_on
from rumorcore.ingest.articles import publisher_of, web_link
from rumorcore.web import client

MOST_PAGES = 200
"""For one feed in one update. The next update goes on."""
_PAGES_AT_ONCE = 4


def entries_of(address: str, settings: Settings) -> dict[str, str]:
    """Each entry's link, with a mark that changes when the entry is updated."""
    import feedparser

    answer = client.send(client.Request("feeds", address, configured=True), settings)
    headers = dict(answer.headers) | {"content-location": str(answer.url)}
    # A stream, since feedparser opens a string or bare bytes as an address or a file.
    feed = feedparser.parse(io.BytesIO(answer.content), response_headers=headers)
    if not feed.get("version"):
        raise InputError("It is not an RSS or Atom feed. Give the feed's address, not a page's.")
    links = ((web_link(entry.get("link")), dict(entry).get("updated")) for entry in feed.entries)
    return {link: f"{link} {updated or ''}" for link, updated in links if link}


def read_entries(
    address: str, links: list[str], settings: Settings
) -> Iterator[tuple[str, list[Item] | RumorcoreError]]:
    """Following a feed imports the checks of its own site. Others need their site trusted."""

    def read(link: str) -> list[Item]:
        same_server = urlsplit(link)[:2] == urlsplit(address)[:2]
        request = client.Request("feeds", link, configured=same_server, size=limits.ARTICLE_BYTES)
        article, checks = items_on(client.send(request, settings))
        is_own = f".{publisher_of(address)}".endswith(f".{article.publisher}")
        imported = [check.model_copy(update={"from_page": not is_own}) for check in checks]
        return imported or [article.model_copy(update={"id": link})]

    return each_page(links, read, _PAGES_AT_ONCE)
