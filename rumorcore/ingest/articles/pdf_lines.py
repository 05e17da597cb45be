"""A program that reads a PDF from its input, and writes its lines of text as JSON.

It runs as a process of its own, and imports nothing of rumorcore's. PDFium is not safe across
threads, and a small file can unpack to gigabytes inside it, where only the system can stop it.

Arguments: the most characters to read, and the most bytes of memory to use.
"""

import contextlib
import ctypes
import json
import statistics
import sys
from collections.abc import Iterator
from typing import Any

import pypdfium2
from pypdfium2 import raw

_LINE_END_HYPHENS = "\x02\ufffe"


def document_lines(content: bytes, most_characters: int) -> dict[str, Any]:
    try:
        document = pypdfium2.PdfDocument(content)
        lines: list[dict[str, Any]] = []
        characters = 0
        for number, page in enumerate(document):
            text = page.get_textpage()
            characters += text.count_chars()
            if characters > most_characters:
                return {"failure": "long"}
            lines += (_line(page, text, number, places) for places in _places_by_line(text))
            page.close()
        return {"title": document.get_metadata_value("Title"), "lines": lines}
    except pypdfium2.PdfiumError as error:
        return {"failure": "locked" if error.err_code == raw.FPDF_ERR_PASSWORD else "damaged"}


def _places_by_line(text: Any) -> Iterator[dict[int, str]]:
    """Each line's characters, by their place on the page."""
    line: dict[int, str] = {}
    for place in range(text.count_chars()):
        character = chr(min(raw.FPDFText_GetUnicode(text, place), sys.maxunicode))
        if character in _LINE_END_HYPHENS:
            line[place] = "\N{SOFT HYPHEN}"
        elif character not in "\r\n\0":
            line[place] = character
        if character in f"\n{_LINE_END_HYPHENS}":
            if "".join(line.values()).strip():
                yield line
            line = {}
    if "".join(line.values()).strip():
        yield line


def _line(page: Any, text: Any, number: int, characters: dict[int, str]) -> dict[str, Any]:
    inked = [place for place, character in characters.items() if not character.isspace()]
    boxes = [text.get_charbox(place, loose=True) for place in inked]
    lefts, _, rights, tops = zip(*boxes, strict=True)
    linked = [
        bool(raw.FPDFLink_GetLinkAtPoint(page, (left + right) / 2, (bottom + top) / 2))
        for left, bottom, right, top in boxes[::4]
    ]
    return {
        "text": " ".join("".join(characters.values()).split()),
        "page": number,
        "width": max(rights) - min(lefts),
        "top": statistics.median(tops),
        "size": statistics.median(_type_size(text, place) for place in inked[::4]),
        "linked": statistics.mean(linked),
    }


def _type_size(text: Any, place: int) -> float:
    """In points on the page, which the font's nominal size is not."""
    matrix = raw.FS_MATRIX()
    raw.FPDFText_GetMatrix(text, place, ctypes.byref(matrix))
    return abs(raw.FPDFText_GetFontSize(text, place) * complex(matrix.c, matrix.d))


def _limit_memory(most: int) -> None:
    with contextlib.suppress(ImportError, ValueError, OSError):  # elsewhere the time limit holds
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_DATA, (most, most))


if __name__ == "__main__":
    most_characters, most_memory = map(int, sys.argv[1:])
    _limit_memory(most_memory)
    json.dump(document_lines(sys.stdin.buffer.read(), most_characters), sys.stdout)
