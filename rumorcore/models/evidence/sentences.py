"""A passage as sentences, in which a table's row is a sentence that names its columns."""

import csv
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import regex

from rumorcore.core import Evidence
from rumorcore.core.text.sentences import sentences_of
from rumorcore.core.text.words import stems_of
from rumorcore.ingest.articles.article import SENTENCE_END, dateline

_LONGEST_TITLE = 450
_CELL_GAP = regex.compile(r"\s*\|\s*| *\t *| {2,}")
_RULE = regex.compile(r"[\s|:+=]*-{3,}[\s|:+=-]*")
_LONGEST_HEADER = 50
_FEWEST_LINES = 3


class Sentence(NamedTuple):
    text: str
    """As a model reads it."""
    quote: str
    """As it stands in the passage."""


def sentences_in(piece: Evidence) -> list[Sentence]:
    """The title's and the text's.

    A first line that only dates the page is left out: a model takes it for the event's date.
    """
    first, _, rest = piece.text.strip().partition("\n")
    sentences = list(_split(rest if rest and dateline([first]) else piece.text))
    title = " ".join((piece.title or "").split())[:_LONGEST_TITLE]
    if title and not " ".join(own.text for own in sentences[:3]).startswith(title):
        sentences.insert(0, Sentence(title, title))
    return sentences


def _split(text: str) -> Iterator[Sentence]:
    prose: list[str] = []
    lines = (line for line in text.split("\n") if not _RULE.fullmatch(line))
    for columns, group in groupby(lines, lambda line: len(_cells(line))):
        block = list(group)
        if columns > 1 and len(block) >= _FEWEST_LINES and _is_header(block[0]):
            yield from _prose(prose)
            yield from (_row(_cells(block[0]), line) for line in block[1:])
            prose = []
        else:
            prose += block
    yield from _prose(prose)


def _prose(lines: Sequence[str]) -> Iterator[Sentence]:
    return (Sentence(text, text) for text in sentences_of("\n".join(lines)))


def _cells(line: str) -> list[str]:
    """Cells stand apart by bars, tabs or wide gaps, or by a comma or semicolon with no space."""
    if len(cells := _CELL_GAP.split(line.strip().strip("|").strip())) > 1:
        return cells
    gap = regex.search(r"[;,](?=\S)", line)
    return next(csv.reader([" ".join(line.split())], delimiter=gap[0])) if gap else [line]


def _is_header(line: str) -> bool:
    return not SENTENCE_END.search(line) and max(map(len, _cells(line))) <= _LONGEST_HEADER


def _row(headers: Sequence[str], line: str) -> Sentence:
    cells = zip(headers, _cells(line), strict=True)
    named = (f"{header}: {cell}" if header else cell for header, cell in cells if cell)
    return Sentence("; ".join(named) + ".", " ".join(line.split()))


def closeness_of(claim: str, sentences: Sequence[str]) -> list[float]:
    """How much of the claim each sentence has. Words that few of them have count for more."""
    claim_stems = stems_of(claim)
    shared = [claim_stems & stems_of(sentence) for sentence in sentences]
    counts = Counter(stem for stems in shared for stem in stems)
    return [
        math.fsum(math.log(1 + len(sentences) / counts[stem]) for stem in stems) for stems in shared
    ]
