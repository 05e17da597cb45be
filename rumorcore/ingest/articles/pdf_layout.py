"""From a PDF's printed lines back to an article's paragraphs."""

import statistics
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import groupby, pairwise

import regex

from rumorcore.ingest.articles.article import SENTENCE_END, unwrapped

_MARGIN_LINES = 3
"""How many lines at the top and at the bottom of a page may be its header and footer."""
_FULL_LINE = 0.6
"""A line this wide, against the widest beside it, was ended by the margin and not by its author."""
_HEADLINE_SIZE = 1.2
_WORD = regex.compile(r"[\p{L}\p{M}]+(?:-[\p{L}\p{M}]+)?")
_BROKEN_WORD = regex.compile(r"([\p{L}\p{M}]*)\N{SOFT HYPHEN} ?([\p{L}\p{M}]*)")


@dataclass(frozen=True)
class Line:
    text: str
    page: int
    width: float
    top: float
    """Points from the bottom of the page."""
    size: float
    linked: float
    """The share of it that is a link."""


@dataclass(frozen=True)
class Paragraph:
    text: str
    page: int
    size: float
    """Zero on a scanned page, where it is not known."""
    is_link: bool

    @property
    def is_prose(self) -> bool:
        return bool(SENTENCE_END.search(self.text)) and not self.is_link


def paragraphs_of(lines: list[Line]) -> list[Paragraph]:
    """Whole paragraphs, across lines, columns and pages, without running headers and footers."""
    lines = _without_running_lines(lines)
    words = {word.casefold() for line in lines for word in _whole_words(line.text)}
    groups: list[list[Line]] = []
    was_full = False
    for block in _blocks(lines):
        widest = max(line.width for line in block)
        for line in block:
            if groups and _continues(groups[-1][-1], was_full, line, line is not block[0]):
                groups[-1].append(line)
            else:
                groups.append([line])
            was_full = line.width >= _FULL_LINE * widest
    return [
        Paragraph(
            _joined(group, words),
            group[0].page,
            group[0].size,
            is_link=min(line.linked for line in group) > 0.7,
        )
        for group in groups
    ]


def article_in(paragraphs: list[Paragraph], stated_title: str) -> tuple[str | None, list[str]]:
    """The headline, and the paragraphs less the menus above it and the links to other stories."""
    headline = _headline(paragraphs, stated_title)
    start = paragraphs.index(headline) if headline else 0
    kept = [p for p in paragraphs[:start] if p.is_prose]
    kept += [p for p in paragraphs[start:] if p is headline or not p.is_link]
    return headline.text if headline else None, [paragraph.text for paragraph in kept]


def _headline(paragraphs: list[Paragraph], stated_title: str) -> Paragraph | None:
    """Large type above the body. A masthead can be larger still, but has fewer words."""
    sizes: Counter[float] = Counter()
    for paragraph in paragraphs:
        sizes[round(paragraph.size, 1)] += len(paragraph.text)
    body_size = max(sizes, key=sizes.__getitem__, default=0)
    large: list[Paragraph] = []
    for paragraph in paragraphs:
        in_body_type = abs(paragraph.size - body_size) < 0.5
        if paragraph.page > paragraphs[0].page or (large and in_body_type and paragraph.is_prose):
            break
        if paragraph.size >= _HEADLINE_SIZE * body_size > 0:
            large.append(paragraph)
    title = stated_title.casefold()
    return max(
        large,
        key=lambda p: (len(p.text) > 20, title.startswith(p.text.casefold()), p.size),
        default=None,
    )


def _without_running_lines(lines: list[Line]) -> list[Line]:
    """Drop what recurs at one height in the margins of many pages, page numbers aside."""
    pages = [list(page) for _, page in groupby(lines, key=lambda line: line.page)]
    alike = defaultdict(list)
    for page in pages:
        by_height = sorted(page, key=lambda line: line.top)
        for line in {*by_height[:_MARGIN_LINES], *by_height[-_MARGIN_LINES:]}:
            alike[regex.sub(r"\d+", "0", line.text), round(line.top)].append(line)
    least = max(2, len(pages) // 3)
    running = {line for same in alike.values() if len(same) >= least for line in same}
    return [line for line in lines if line not in running] or lines


def _blocks(lines: list[Line]) -> list[list[Line]]:
    """Runs of lines in one size, with no more space between them than the document's usual."""
    steps = [step for above, line in pairwise(lines) if (step := _step(above, line)) > 0.8]
    usual = statistics.quantiles(steps, n=4, method="inclusive")[0] if len(steps) > 1 else 1.5
    blocks = [[line] for line in lines[:1]]
    for above, line in pairwise(lines):
        if 0 < _step(above, line) <= max(1.25 * usual, 1.4):
            blocks[-1].append(line)
        else:
            blocks.append([line])
    return blocks


def _step(above: Line, line: Line) -> float:
    """How far down a line is from the one before, in its own size. Zero if they are unlike."""
    if above.page != line.page or not _same_size(above, line):
        return 0
    return (above.top - line.top) / max(line.size, 1)


def _same_size(one: Line, other: Line) -> bool:
    return abs(one.size - other.size) <= 0.05 * one.size


def _continues(above: Line, above_is_full: bool, line: Line, same_block: bool) -> bool:
    if not _same_size(above, line):
        return False
    unfinished = not SENTENCE_END.search(above.text)
    if unfinished and (line.text[0].islower() or above.text[-1] in ",\N{SOFT HYPHEN}"):
        return True
    if same_block:
        return above_is_full
    starts_a_column = line.page != above.page or line.top > above.top
    return starts_a_column and unfinished and above_is_full and above.width > 12 * above.size


def _whole_words(text: str) -> list[str]:
    words = _WORD.findall(text)
    return words[1:-1]  # the first and the last may be halves of broken ones


def _joined(lines: list[Line], words: set[str]) -> str:
    """A hyphen at a line's end stays if the document's other words show that it is the author's."""

    def mended(broken: regex.Match[str]) -> str:
        first, second = broken[1].casefold(), broken[2].casefold()
        is_compound = f"{first}-{second}" in words or {first, second} <= words
        keep = not broken[2].islower() or (is_compound and first + second not in words)
        return f"{broken[1]}-{broken[2]}" if keep else broken[1] + broken[2]

    return _BROKEN_WORD.sub(mended, unwrapped(line.text for line in lines))
