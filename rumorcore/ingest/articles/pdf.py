"""A PDF's article, read in a process of its own."""

import base64
import json
import subprocess
import sys
from pathlib import Path
from typing import Any

from rumorcore.core import limits
from rumorcore.core.errors import InputError
from rumorcore.core.picture import Picture, decode
from rumorcore.ingest.articles import ocr
from rumorcore.ingest.articles.article import SENTENCE_END, Article, Progress, dateline
from rumorcore.ingest.articles.furniture import without_teasers
from rumorcore.ingest.articles.pdf_layout import Line, Paragraph, article_in, paragraphs_of

_PROGRAM = Path(__file__).with_name("pdf_lines.py")
_MOST_CHARACTERS = 2 * limits.PASSAGE_CHARACTERS.most
"""Running headers and menus count here, and not towards the limit on a passage."""


def read_pdf(content: bytes, progress: Progress | None = None) -> Article:
    document = _lines_of(content)
    match document.get("failure"):
        case "long":
            raise limits.PASSAGE_CHARACTERS.refusal()
        case "scanned":
            raise limits.SCANNED_PAGES.refusal()
        case "locked":
            raise InputError("The PDF needs a password. Save a copy with none.")
        case "damaged":
            raise InputError("The PDF is damaged or cut off. Save it again.")
    paragraphs = paragraphs_of([Line(**line) for line in document["lines"]])
    scanned, picture = _read_scans(document["scans"], progress)
    paragraphs = sorted([*paragraphs, *scanned], key=lambda own: own.page)
    headline, kept = article_in(paragraphs, document["title"])
    # The file's own dates say when it was printed, not when the article was published.
    date = dateline(kept) or dateline(paragraph.text for paragraph in paragraphs)
    text = "\n\n".join(without_teasers(kept))
    return Article(text, title=headline or document["title"], date=date, picture=picture)


def _read_scans(
    scans: list[tuple[int, str]], progress: Progress | None
) -> tuple[list[Paragraph], Picture | None]:
    """The paragraphs on the pages that are only a picture, and the first of those pages."""
    paragraphs: list[Paragraph] = []
    first = None
    for done, (page, jpeg) in enumerate(scans):
        if progress:
            progress(done, len(scans))
        image = decode(base64.b64decode(jpeg))
        try:
            texts = ocr.paragraphs_of(ocr.read_rows(image)[0])
        except ocr.ScriptError as error:
            raise InputError(f"Page {page + 1} is a scan. {error}") from error
        first = first or (Picture.of(image, "\n\n".join(texts)) if texts else None)
        for at, text in enumerate(own for own in texts if not own.strip("- ").isdigit()):
            is_open = paragraphs and not SENTENCE_END.search(paragraphs[-1].text)
            if is_open and not at and text[0].islower():
                text = f"{paragraphs.pop().text} {text}"
            paragraphs.append(Paragraph(text, page, size=0, is_link=False))
    return paragraphs, first


def _lines_of(content: bytes) -> dict[str, Any]:
    bounds = map(str, (_MOST_CHARACTERS, limits.SCANNED_PAGES.most, limits.PDF_MEMORY_BYTES.most))
    try:
        finished = subprocess.run(
            [sys.executable, "-P", str(_PROGRAM), *bounds],
            input=content,
            capture_output=True,
            timeout=limits.PDF_SECONDS.most,
        )
    except subprocess.TimeoutExpired as error:
        raise limits.PDF_SECONDS.refusal() from error
    if finished.returncode == 0:
        return json.loads(finished.stdout)
    # Status 1 is a Python error. Out of memory, PDFium ends the process itself.
    if finished.returncode == 1 and b"MemoryError" not in finished.stderr:
        return {"failure": "damaged"}
    raise limits.PDF_MEMORY_BYTES.refusal()
