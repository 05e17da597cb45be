"""A Word document's paragraphs and tables, without its headers and footers."""

import io
from collections.abc import Iterator
from typing import Any

from rumorcore.core import limits
from rumorcore.core.errors import InputError
from rumorcore.ingest.articles.article import Article, dateline
from rumorcore.ingest.sources import open_zip

_TITLE_STYLES = ("Title", "Heading 1")
# Tracked insertions are part of the text. Deletions and floating text boxes are not.
_RUNS = ".//w:r[not(ancestor::w:del or ancestor::w:moveFrom or ancestor::w:txbxContent)]"


def read_word(content: bytes) -> Article:
    import docx

    with open_zip(io.BytesIO(content)) as archive:
        parts = archive.infolist()
    if not any(part.filename.startswith("word/") for part in parts):
        raise InputError("It is not a Word document. Give a page, PDF, Word or text file.")
    limits.WORD_MARKUP_BYTES.check(sum(p.file_size for p in parts if p.filename.endswith(".xml")))
    try:
        document = docx.Document(io.BytesIO(content))
        paragraphs = list(_paragraphs(document))
        opening = document.paragraphs[:5]
        headings = (p.text for p in opening if p.style and p.style.name in _TITLE_STYLES)
        title = next(filter(None, headings), document.core_properties.title)
    except InputError:
        raise
    except Exception as error:  # python-docx passes on whatever zipfile and lxml raise
        raise InputError("The Word document is damaged. Save it again.") from error
    # The file's own dates are often those of its template.
    return Article("\n\n".join(paragraphs), title=title, date=dateline(paragraphs))


def _paragraphs(document: Any) -> Iterator[str]:
    characters = 0
    for block in document.element.body:
        rows = block.xpath("./w:tr") if block.tag.endswith("}tbl") else []
        lines = (" | ".join(_texts(row)) for row in rows) if rows else _texts(block)
        for line in filter(None, lines):
            characters += len(line)
            limits.PASSAGE_CHARACTERS.check(characters)
            yield line


def _texts(block: Any) -> Iterator[str]:
    from docx.oxml.ns import qn

    for paragraph in block.iter(qn("w:p")):
        if text := "".join(run.text for run in paragraph.xpath(_RUNS)).strip():
            yield text
