"""A program that reads a PDF from its input, and writes its lines and scanned pages as JSON.

It runs as a process of its own, and imports nothing of rumorcore's. PDFium is not safe across
threads, and a small file can unpack to gigabytes inside it, where only the system can stop it.

Arguments: the most characters and scanned pages to read, and the most bytes of memory to use.
"""

import base64
import contextlib
import ctypes
import io
import json
import re
import statistics
import sys
import unicodedata
from bisect import bisect
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Any

import pypdfium2
from pypdfium2 import raw

_LINE_END_HYPHENS = "\x02\ufffe"
# Over a line written as one letter a character: R right to left, L left to right, N a digit,
# S what joins digits (3.5, 12:30), T what goes with them (5%), and O any other.
_DIRECTIONS = {"R": "R", "AL": "R", "L": "L", "EN": "N", "AN": "N", "CS": "S", "ES": "S"}
_LEFT_TO_RIGHT_RUN = re.compile(r"N*L(?:[^R]*L)?(?:[S ]?N)*|T*N(?:S?N)*T*")
_RIGHT_TO_LEFT_RUN = re.compile(r"R(?:[^L]*R)?")
_CLOSES = re.compile(r"(?<=\S)\((?=[\s.,،:;!?؟]|$)")
_OPENS = re.compile(r"(?<!\S)\)(?=\w)")
_LAM = "\N{ARABIC LETTER LAM}"
_STAMP_CHARACTERS = 80
_SCAN_SIDE = 1_800  # pixels, which is about 150 to the inch
_SPACE = 0.18  # of the type's size


@dataclass
class _Letter:
    text: str
    left: float
    right: float
    word: int


def document_lines(content: bytes, most_characters: int, most_scans: int) -> dict[str, Any]:
    try:
        document = pypdfium2.PdfDocument(content)
        lines: list[dict[str, Any]] = []
        characters, scanned = 0, []
        for number, page in enumerate(document):
            text = page.get_textpage()
            characters += text.count_chars()
            if characters > most_characters:
                return {"failure": "long"}
            if _is_scan(page, text):
                scanned.append(number)
            else:
                lines += (_line(page, text, number, own) for own in _places_by_line(text))
            page.close()
            if len(scanned) > most_scans:
                return {"failure": "scanned"}
        scans = [(number, _drawn(document[number])) for number in scanned]
        return {"title": document.get_metadata_value("Title"), "lines": lines, "scans": scans}
    except pypdfium2.PdfiumError as error:
        return {"failure": "locked" if error.err_code == raw.FPDF_ERR_PASSWORD else "damaged"}


def _is_scan(page: Any, text: Any) -> bool:
    """A page of pictures with no text, or one filled by a picture with at most a stamp."""
    if text.count_chars() > _STAMP_CHARACTERS:
        return False
    boxes = [own.get_bounds() for own in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])]
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    is_filled = covered > page.get_width() * page.get_height() / 2
    return is_filled or bool(boxes and not text.count_chars())


def _drawn(page: Any) -> str:
    """As a JPEG file, in base64."""
    file = io.BytesIO()
    page.render(_SCAN_SIDE / max(page.get_size())).to_pil().save(file, "JPEG", quality=90)
    page.close()
    return base64.b64encode(file.getvalue()).decode()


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
        "text": " ".join(_in_reading_order(text, characters).split()),
        "page": number,
        "width": max(rights) - min(lefts),
        "top": statistics.median(tops),
        "size": statistics.median(_type_size(text, place) for place in inked[::4]),
        "linked": statistics.mean(linked),
    }


def _in_reading_order(text: Any, characters: dict[int, str]) -> str:
    """A line with Arabic or Hebrew is ordered by where its letters are printed.

    PDFium's own order depends on how the PDF's maker grouped them, and spells some words backwards.
    """
    written = "".join(characters.values())
    directions = _directions(list(written))
    if "R" not in directions:
        return written
    is_arabic = "AL" in map(unicodedata.bidirectional, written)  # which prints 5% as %5
    directions_of = partial(_directions, beside_digits="O" if is_arabic else "T")
    from_left = _from_left(text, characters)
    whole = [(0, len(from_left))]
    runs = (run.span() for run in _RIGHT_TO_LEFT_RUN.finditer(directions_of(from_left)))
    for start, end in whole if directions.count("R") >= directions.count("L") else runs:
        letters = from_left[start:end]
        for run in _LEFT_TO_RIGHT_RUN.finditer(directions_of(letters)):
            letters[run.start() : run.end()] = reversed(letters[run.start() : run.end()])
        from_left[start:end] = reversed(letters)
    line = "".join(from_left)
    # A PDF may hold a bracket as it was typed or as it is drawn, which is mirrored.
    return _OPENS.sub("(", _CLOSES.sub(")", line))


def _from_left(text: Any, characters: dict[int, str]) -> list[str]:
    """The letters and spaces as they are printed. A letter has its vowel marks with it."""
    letters: dict[float, _Letter] = {}
    marks, word = [], 0
    for place, character in characters.items():
        is_mark = unicodedata.combining(character)
        left, _, right, _ = text.get_charbox(place, loose=not is_mark)
        middle = round((left + right) / 2, 1)
        if character.isspace():
            word += 1
        elif is_mark:
            marks.append((middle, character))
        else:
            letter = letters.setdefault(middle, _Letter("", left, right, word))
            # A ligature's letters share one place, and may come reversed. Lam is always first.
            letter.text = character + letter.text if character == _LAM else letter.text + character
    middles = sorted(letters)
    for middle, mark in marks if letters else ():
        at = bisect(middles, middle)
        near = middles[max(at - 1, 0) : at + 1]
        letters[min(near, key=lambda own: abs(own - middle))].text += mark
    space = _SPACE * _type_size(text, min(characters))
    printed = [letters[middle].text for middle in middles[:1]]
    for before, letter in pairwise(letters[middle] for middle in middles):
        # PDFium puts a space on the wrong side of punctuation, so there the gap decides.
        in_words = before.text[0].isalnum() and letter.text[0].isalnum()
        is_apart = before.word != letter.word if in_words else letter.left - before.right > space
        printed += [" ", letter.text] if is_apart else [letter.text]
    return printed


def _directions(letters: list[str], beside_digits: str = "T") -> str:
    names = _DIRECTIONS | {"ET": beside_digits, "WS": " "}
    return "".join(names.get(unicodedata.bidirectional(own[0]), "O") for own in letters)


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
    *bounds, most_memory = map(int, sys.argv[1:])
    _limit_memory(most_memory)
    json.dump(document_lines(sys.stdin.buffer.read(), *bounds), sys.stdout)
