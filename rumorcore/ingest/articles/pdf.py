"""A PDF's article, read in a process of its own."""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

from rumorcore.core import limits
from rumorcore.core.errors import InputError
from rumorcore.ingest.articles.article import Article, dateline
from rumorcore.ingest.articles.furniture import without_teasers
from rumorcore.ingest.articles.pdf_layout import Line, article_in, paragraphs_of

_PROGRAM = Path(__file__).with_name("pdf_lines.py")
_MOST_CHARACTERS = 2 * limits.PASSAGE_CHARACTERS.most
"""Running headers and menus count here, and not towards the limit on a passage."""


def read_pdf(content: bytes) -> Article:
    document = _lines_of(content)
    match document.get("failure"):
        case "long":
            raise limits.PASSAGE_CHARACTERS.refusal()
        case "locked":
            raise InputError("The PDF needs a password. Save a copy with none.")
        case "damaged":
            raise InputError("The PDF is damaged or cut off. Save it again.")
    paragraphs = paragraphs_of([Line(**line) for line in document["lines"]])
    headline, kept = article_in(paragraphs, document["title"])
    # The file's own dates say when it was printed, not when the article was published.
    date = dateline(kept) or dateline(paragraph.text for paragraph in paragraphs)
    return Article(
        "\n\n".join(without_teasers(kept)), title=headline or document["title"], date=date
    )


def _lines_of(content: bytes) -> dict[str, Any]:
    bounds = [str(_MOST_CHARACTERS), str(limits.PDF_MEMORY_BYTES.most)]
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
