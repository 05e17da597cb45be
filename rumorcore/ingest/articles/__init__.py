"""A web page, PDF, Word document or text file, as one piece of evidence."""

import io
import json
from pathlib import Path

from rumorcore.core import Evidence, limits
from rumorcore.core.errors import InputError
from rumorcore.ingest.articles.article import Article, Progress, dateline, publisher_of, web_link
from rumorcore.ingest.articles.furniture import without_teasers
from rumorcore.ingest.articles.html import read_html
from rumorcore.ingest.articles.kinds import kind_of
from rumorcore.ingest.articles.pdf import read_pdf
from rumorcore.ingest.articles.word import read_word
from rumorcore.ingest.sources import Options, Upload, open_source

__all__ = ["publisher_of", "read_article", "web_link"]

_REFUSALS = {
    "picture": "It is a picture, not an article. Add it to a case as a file.",
    "recording": "It is sound or video, not an article. Add it to a case as a file.",
    "email": "It is an email, not an article. Add it to a case as a file.",
    "office": "It is an older or a locked document. Save it as .docx or PDF, with no password.",
}


def read_article(
    source: str | Path | Upload,
    encoding: str = "utf-8",
    *,
    url: str | None = None,
    progress: Progress | None = None,
) -> Evidence:
    """The body of an article, with the title, date, publisher and link that it states.

    Args:
        source: A file, or its bytes. The content decides its kind.
        encoding: That of a text file. For a page it is tried before the page's own.
        url: Where the bytes came from, if that is known.
        progress: Told the pages of a scanned PDF as they are read.
    """
    source = Path(source) if isinstance(source, str) else source
    try:
        with open_source(source) as stream:
            content = stream.read(limits.ARTICLE_BYTES.most + 1)
        limits.ARTICLE_BYTES.check(len(content))
        url = web_link(url)
        article = _read(content, source.name.lower(), encoding, url, progress)
        if not article.text.strip():
            raise InputError("It holds no text that can be read. Paste its words.")
        link = article.url or url
        return Evidence(
            text=article.text.strip(),
            title=article.title,
            date=article.date,
            url=link,
            publisher=article.publisher or publisher_of(link),
            picture=article.picture,
        )
    except InputError as error:
        raise type(error)(f"{source.name}: {error.cause}", error.remedy) from error


def _read(
    content: bytes, name: str, encoding: str, url: str | None, progress: Progress | None
) -> Article:
    if not content.strip():
        raise InputError("The file is empty. Save the article again.")
    match kind := kind_of(content, name):
        case "zip":
            return read_word(content)
        case "pdf":
            return read_pdf(content, progress)
        case "page":
            return read_html(content, encoding, url)
        case str():
            raise InputError(_REFUSALS[kind])
    stream: io.BufferedReader = io.BufferedReader(io.BytesIO(content))
    options = Options(encoding=encoding).for_stream(stream)
    text = options.document(options.lines(stream)).strip()
    _refuse_data(text)
    limits.PASSAGE_CHARACTERS.check(len(text))
    lines = text.split("\n")
    return Article("\n".join(without_teasers(lines)), date=dateline(lines))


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
        raise InputError("This is a saved case, not an article. Open it as a case.")
    if text[end:].lstrip()[:1] in ("", "{"):
        raise InputError("This is JSON data, not an article. Give a page, PDF, Word or text file.")
