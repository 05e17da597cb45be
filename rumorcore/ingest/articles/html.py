"""A web page's own article, without its menus, teasers and comments."""

import email
import re
import warnings
from typing import Any

from rumorcore.core import limits
from rumorcore.core.errors import InputError
from rumorcore.ingest.articles.article import Article, dateline, publisher_of, web_link
from rumorcore.ingest.articles.furniture import without_teasers
from rumorcore.ingest.articles.html_tree import shallow, spell_out_tables
from rumorcore.ingest.articles.kinds import START_BYTES

_SINGLE_FILE = re.compile(rb"^content-type: multipart/related", re.IGNORECASE | re.MULTILINE)
_SAVED_FROM = re.compile(r"<!-- saved from url=\(\d+\)(\S+)")
_VISIBLE_CHARACTERS = 10 * limits.PASSAGE_CHARACTERS.most
"""Menus and comments included. A page with more is refused before the slow search for its body."""
# The extensive search takes any year in the text for the date of the page.
_STATED_DATE_ONLY = {"extensive_search": False, "original_date": True}


def read_html(content: bytes, encoding: str, url: str | None) -> Article:
    from bs4 import UnicodeDammit

    with warnings.catch_warnings(action="ignore"):  # about proxies, which we never ask it to use
        import trafilatura

    if _SINGLE_FILE.search(content, 0, START_BYTES):
        content, url = _page_in_single_file(content, url)
    markup = UnicodeDammit(content, user_encodings=[encoding], is_html=True).unicode_markup or ""
    limits.PAGE_TAGS.check(markup.count("<") - markup.count("</"))
    tree = trafilatura.load_html(shallow(markup) or "<html></html>")
    if tree is None:
        raise InputError("The page is damaged. Save it again.")
    visible = tree.xpath("//body//text()[not(ancestor::script or ancestor::style)]")
    if sum(len(text.strip()) for text in visible) > _VISIBLE_CHARACTERS:
        raise limits.PASSAGE_CHARACTERS.refusal()

    saved_from = _SAVED_FROM.search(markup, 0, 2_000)
    link = _own_link(tree, url or web_link(saved_from[1] if saved_from else None))
    spell_out_tables(tree)
    links = {" ".join(a.text_content().split()) for a in tree.xpath("//a[not(ancestor::h1)]")}
    found: Any = trafilatura.bare_extraction(
        tree,
        url=link,
        with_metadata=True,
        include_comments=False,
        date_extraction_params=dict(_STATED_DATE_ONLY),
    )
    if found is None or not found.text:
        raise InputError(
            "The page holds no text. If it draws its words with scripts, print it to PDF from a "
            "browser, or paste them."
        )
    paragraphs = [line.strip() for line in found.text.splitlines() if line.strip()]
    paragraphs = without_teasers(paragraphs, links - {found.title})
    # With no name for the site, trafilatura gives the host of a link that we may have turned down.
    is_host = re.fullmatch(r"[a-z0-9-]+(\.[a-z0-9-]+)+", found.sitename or "")
    return Article(
        "\n\n".join(paragraphs),
        title=found.title,
        date=found.date or dateline(paragraphs),
        publisher=None if link and is_host else found.sitename,
        url=link,
    )


def _page_in_single_file(content: bytes, url: str | None) -> tuple[bytes, str | None]:
    """A browser's "web page, single file" (MHTML) holds the page as the first part of an email."""
    for part in email.message_from_bytes(content).walk():
        if part.get_content_type() == "text/html":
            page: Any = part.get_payload(decode=True)
            return page, url or web_link(str(part.get("Content-Location", "")))
    raise InputError("The saved page is damaged. Save it again.")


def _own_link(tree: Any, origin: str | None) -> str | None:
    """The canonical link, made whole. A page cannot claim to be another site's than its origin."""

    def stated(path: str) -> str:
        return tree.xpath(f"string({path})")

    shared_as = stated('//meta[@property="og:url"]/@content')
    base = web_link(stated("//base/@href"), origin) or origin or web_link(shared_as)
    link = web_link(stated('//link[@rel="canonical"]/@href') or shared_as, base)
    if origin and publisher_of(link) != publisher_of(origin):
        return origin
    return link
