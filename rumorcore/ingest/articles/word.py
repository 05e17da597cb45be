"""A Word document's paragraphs and tables, without its headers and footers."""

import io
from collections.abc import Iterator
from typing import Any

from rumorcore.core import limits
from rumorcore.core.errors import InputError
from rumorcore.ingest.articles.article import Article, dateline
from rumorcore.ingest.articles.rows import row_lines
from rumorcore.ingest.sources import open_zip

_TITLE_STYLES = ("Title", "Heading 1")
_WIDEST = 63  # Word allows no more columns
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
        lines = _table_lines(block) if block.tag.endswith("}tbl") else _texts(block)
        for line in filter(None, lines):
            characters += len(line)
            limits.PASSAGE_CHARACTERS.check(characters)
            yield line


def _table_lines(table: Any) -> Iterator[str]:
    """A table of one column, or with another inside it, only lays out its paragraphs."""
    rows = table.tr_lst
    if table.xpath(".//w:tbl") or all(len(row.tc_lst) < 2 for row in rows):
        return _texts(table)
    grid: list[list[str]] = []
    for row in rows:
        cells = [""] * min(row.grid_before, _WIDEST)
        for cell in row.tc_lst:
            above = grid[-1][len(cells) : len(cells) + 1] if grid else []
            texts = above if cell.vMerge == "continue" else _texts(cell)
            cells += [" ".join(texts)] * min(cell.grid_span, _WIDEST)
        grid.append(cells)
    marked = len(table.xpath("./w:tr[w:trPr/w:tblHeader]"))
    is_bold = not rows[0].xpath(".//w:r[w:t and not(w:rPr/w:b)]")
    return row_lines(grid, marked or (1 if is_bold else None))


def _texts(block: Any) -> Iterator[str]:
    from docx.oxml.ns import qn

    for paragraph in block.iter(qn("w:p")):
        if text := "".join(run.text for run in paragraph.xpath(_RUNS)).strip():
            yield text
