"""A web page, PDF, Word document or text file, as one piece of evidence."""

import io
import json
from pathlib import Path

from rumorcore.core import Evidence, limits
from rumorcore.core.errors import InputError
from rumorcore.ingest.articles.article import Article, dateline, publisher_of, web_link
from rumorcore.ingest.articles.html import is_page, read_html
from rumorcore.ingest.articles.pdf import read_pdf
from rumorcore.ingest.articles.word import read_word
from rumorcore.ingest.sources import Options, Upload, open_source

__all__ = ["SavedCaseError", "publisher_of", "read_article", "web_link"]

_PICTURE = "It is a picture. Paste its words."
_OTHER_DOCUMENT = "It is an older or a locked document. Save it as .docx or PDF, with no password."
_REFUSED_BY_START = {
    b"\x89PNG": _PICTURE,
    b"\xff\xd8\xff": _PICTURE,
    b"GIF8": _PICTURE,
    b"II*\0": _PICTURE,
    b"RIFF": _PICTURE,
    b"\xd0\xcf\x11\xe0": _OTHER_DOCUMENT,
    b"{\\rtf": _OTHER_DOCUMENT,
}


class SavedCaseError(InputError):
    """A file in our own format, given where an article was expected."""


def read_article(
    source: str | Path | Upload, encoding: str = "utf-8", *, url: str | None = None
) -> Evidence:
    """The body of an article, with the title, date, publisher and link that it states.

    Args:
        source: A file, or its bytes. The content decides its kind.
        encoding: That of a text file. For a page it is tried before the page's own.
        url: Where the bytes came from, if that is known.
    """
    source = Path(source) if isinstance(source, str) else source
    try:
        with open_source(source) as stream:
            content = stream.read(limits.ARTICLE_BYTES.most + 1)
        limits.ARTICLE_BYTES.check(len(content))
        url = web_link(url)
        article = _read(content, source.name.lower(), encoding, url)
        if not article.text.strip():
            raise InputError("It holds no text. If it is a scan or a picture, paste its words.")
        link = article.url or url
        return Evidence(
            text=article.text.strip(),
            title=article.title,
            date=article.date,
            url=link,
            publisher=article.publisher or publisher_of(link),
        )
    except InputError as error:
        raise type(error)(f"{source.name}: {error.cause}", error.remedy) from error


def _read(content: bytes, name: str, encoding: str, url: str | None) -> Article:
    if not content.strip():
        raise InputError("The file is empty. Save the article again.")
    for start, refusal in _REFUSED_BY_START.items():
        if content.startswith(start):
            raise InputError(refusal)
    if content.startswith(b"PK\x03\x04"):
        return read_word(content)
    if content.lstrip().startswith(b"%PDF-"):
        return read_pdf(content)
    if is_page(content, name):
        return read_html(content, encoding, url)
    if name.endswith(".pdf"):
        return read_pdf(content)
    if name.endswith(".docx"):
        return read_word(content)
    options = Options(encoding=encoding)
    text = options.document(options.lines(io.BytesIO(content))).strip()
    _refuse_data(text)
    limits.PASSAGE_CHARACTERS.check(len(text))
    return Article(text, date=dateline(text.splitlines()))


def _refuse_data(text: str) -> None:
    if not text.startswith(("{", "[")):
        return
    try:
        value, end = json.JSONDecoder().raw_decode(text)
    except (ValueError, RecursionError):
        return
    first = value[0] if isinstance(value, list) and value else value
    if not isinstance(first, dict):  # prose can begin with a reference, such as "[1]"
        return
    if "claim" in first or "posts" in first:
        raise SavedCaseError("This is a saved case, not an article. Open it as a case.")
    if text[end:].lstrip()[:1] in ("", "{"):
        raise InputError("This is JSON data, not an article. Give a page, PDF, Word or text file.")
