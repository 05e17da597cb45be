"""Reading several links at once, for the sources that follow links."""

from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed

from rumorcore.core.errors import RumorcoreError
from rumorcore.evidence.claim_review import checks_on_page
from rumorcore.evidence.items import Item
from rumorcore.evidence.sources.base import Lead, Search
from rumorcore.ingest.articles import publisher_of, web_link
from rumorcore.ingest.links.pages import article_in, fetch_page

_PAGES_AT_ONCE = 12


def read_pages(search: Search, links: Mapping[str, str | None]) -> Iterator[Lead | RumorcoreError]:
    """Each link with its `found_by`. They come as they arrive, so a slow one holds up no other."""
    with ThreadPoolExecutor(_PAGES_AT_ONCE) as pool:
        for reading in as_completed([pool.submit(_read, search, *pair) for pair in links.items()]):
            yield reading.result()


def hosts_of(links: Iterable[str]) -> str:
    return ", ".join(dict.fromkeys(publisher_of(web_link(link)) or link for link in links))


def _read(search: Search, link: str, found_by: str | None) -> Lead | RumorcoreError:
    try:
        page = fetch_page(link, search.settings)
        article = Item.of_article(article_in(page))
    except RumorcoreError as error:
        return RumorcoreError(f"{link[:200]}: {error.cause}")
    checks = checks_on_page(page.content, article)
    # Of several checks on a page, none is the page's. And it cannot speak for another site.
    item = checks[0].model_copy(update={"url": article.url}) if len(checks) == 1 else article
    return Lead(item, found_by, cited=True)
