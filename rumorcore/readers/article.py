"""An article saved as text, HTML or PDF, as one piece of evidence."""

import io
import logging
from pathlib import Path
from urllib.parse import urlsplit

from rumorcore.readers.sources import Options, Upload, open_source
from rumorcore.schema import Evidence, limits
from rumorcore.schema.errors import InputError

_FURNITURE = ["script", "style", "noscript", "template", "nav", "footer", "aside", "button", "svg"]
_BLOCKS = ["p", "div", "li", "br", "tr", "h1", "h2", "h3", "h4", "blockquote", "section"]


def read_article(source: str | Path | Upload, encoding: str = "utf-8") -> Evidence:
    """A saved web page gives its own link and publisher, where it states them."""
    source = Path(source) if isinstance(source, str) else source
    link = None
    try:
        with open_source(source) as stream:
            content = stream.read(limits.DOCUMENT_BYTES.most + 1)
        limits.DOCUMENT_BYTES.check(len(content))
        start = content[:1_000].lower()
        if start.startswith(b"%pdf"):
            text = _pdf_text(content)
        elif source.name.lower().endswith((".html", ".htm")) or b"<html" in start:
            text, link = _page_text(content)
        else:
            options = Options(encoding=encoding)
            text = options.document(options.lines(io.BytesIO(content)))
        if not text.strip():
            raise InputError("It holds no text. If it is a scan or a picture, paste its words.")
        return Evidence(text=text.strip(), url=link, publisher=publisher_of(link))
    except InputError as error:
        raise type(error)(f"{source.name}: {error}") from error


def publisher_of(link: str | None) -> str | None:
    try:
        return (urlsplit(link or "").hostname or "").removeprefix("www.") or None
    except ValueError:
        return None


def _page_text(content: bytes) -> tuple[str, str | None]:
    from bs4 import BeautifulSoup

    page = BeautifulSoup(content, "html.parser")
    stated = page.select_one('link[rel="canonical"][href], meta[property="og:url"][content]')
    link = str(stated.get("href") or stated.get("content")) if stated else None
    for tag in page(_FURNITURE):
        tag.decompose()
    articles = page("article") or page("main") or [page.body or page]
    body = max(articles, key=lambda article: len(article.get_text()))
    for tag in body(_BLOCKS):
        tag.insert(0, "\0")
        tag.append("\0")
    paragraphs = (" ".join(part.split()) for part in body.get_text().split("\0"))
    return "\n\n".join(filter(None, paragraphs)), link


def _pdf_text(content: bytes) -> str:
    from pypdf import PdfReader

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    text = ""
    try:
        for page in PdfReader(io.BytesIO(content)).pages:
            text += f"{page.extract_text()}\n\n"
            if len(text) > limits.PASSAGE_CHARACTERS.most:
                break
    except Exception as error:  # pypdf passes on whatever its parsers raise
        raise InputError("The PDF is damaged or needs a password. Save it again.") from error
    return text
