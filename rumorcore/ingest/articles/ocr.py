"""Reads the words in a picture, in reading order, with RapidOCR. Its models are in its wheel."""

import os
import statistics
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import regex

from rumorcore.core.errors import InputError
from rumorcore.core.text.language import likeliest_language
from rumorcore.ingest.articles.article import SENTENCE_END, unwrapped

if TYPE_CHECKING:
    from PIL.Image import Image

_THREADS = min(4, (os.cpu_count() or 2) // 2 or 1)  # the other cores are for the models
_WIDEST = 2_000
_MOST_PIXELS = 4_000_000
_NARROWEST = 640
_LEAST_CONFIDENCE = 0.6
_LEAST_DENSITY = 0.55
"""Letters for each height of a line's length. Latin has about 2, and Chinese about 1."""
_MOST_UNREAD = 0.4
# The engine finds lines in any script. It skips the letters that it lacks, or writes the Latin
# ones that they resemble. It has most Greek letters, but none with an accent.
_CYRILLIC_LOOKALIKES = regex.compile(r"(?:\P{L}*[ABCEHKMOPTXYaceopxy]){10,}\P{L}*")
_GREEK = regex.compile(r"\p{Greek}")


class ScriptError(InputError):
    """A picture whose words are in a script that the engine cannot read."""


@dataclass(frozen=True)
class Box:
    """Words on one line, with no wide gap between them."""

    text: str
    left: float
    top: float
    right: float
    bottom: float

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def width(self) -> float:
        return self.right - self.left


Row = list[Box]


@cache
def _engine() -> Any:
    # ONNX Runtime reports its use to Microsoft, unless this is set before it is imported.
    os.putenv("ORT_DISABLE_TELEMETRY", "1")
    from rapidocr import RapidOCR

    return RapidOCR(
        params={
            "Global.log_level": "critical",
            "Global.use_cls": False,  # it turns some upright lines over
            "Global.max_side_len": 3 * _WIDEST,
            "Det.limit_side_len": 32,
            "EngineConfig.onnxruntime.intra_op_num_threads": _THREADS,
        }
    )


def read_rows(image: "Image") -> tuple[list[Row], int]:
    """The picture's lines in reading order, and how many more could not be read."""
    import numpy as np

    scale = min(_WIDEST / image.width, (_MOST_PIXELS / (image.width * image.height)) ** 0.5)
    scale = min(scale, 3 * _WIDEST / image.height, max(1, _NARROWEST / max(image.size)))
    size = [max(32, round(side * scale)) for side in image.size]
    pixels = np.ascontiguousarray(np.asarray(image.resize((size[0], size[1])))[:, :, ::-1])
    # Calling the engine itself would hide the lines that it finds and cannot read.
    found, _, read, _ = _engine().run_ocr_steps(*_engine().preprocess_img(pixels))
    if found.boxes is None or read.txts is None:
        return [], 0
    boxes, unread = [], []
    for corners, text, confidence in zip(found.boxes, read.txts, read.scores, strict=True):
        height = float(np.linalg.norm(corners[3] - corners[0]))
        top = float(corners[:, 1].mean()) - height / 2
        box = Box(text.strip(), corners[:, 0].min(), top, corners[:, 0].max(), top + height)
        if confidence >= _LEAST_CONFIDENCE and _is_legible(box):
            boxes.append(box)
        elif box.width > 3 * box.height:  # a shorter one is likelier an icon or a pattern
            unread.append(box)
    lost, kept = (sum(box.width * box.height for box in own) for own in (unread, boxes))
    if lost > _MOST_UNREAD * (lost + kept) or _is_vietnamese(boxes):
        raise ScriptError(
            "Its words are in a script that cannot be read here, or are too unclear. Chinese, "
            "Japanese and Latin letters, but for Vietnamese, can be read. Type or paste the words."
        )
    return list(_in_order(boxes)), len(unread)


def _is_legible(box: Box) -> bool:
    letters = sum(map(str.isalnum, box.text))
    return (
        letters >= max(1, _LEAST_DENSITY * box.width / box.height)
        and not _CYRILLIC_LOOKALIKES.fullmatch(box.text)
        and len(_GREEK.findall(box.text)) < 3
    )


def _is_vietnamese(boxes: list[Box]) -> bool:
    """The engine drops every Vietnamese vowel that has two marks."""
    text = " ".join(box.text for box in boxes)
    return not text.isascii() and likeliest_language(text) == "vi"


def _in_order(boxes: list[Box]) -> Iterator[Row]:
    """Cuts the picture along its empty stripes: into columns where it can, or else across."""
    if not boxes:
        return
    height = statistics.median(box.height for box in boxes)
    bands, gaps = _parted(
        boxes, lambda box: (box.top + box.height / 4, box.bottom - box.height / 4)
    )
    columns, _ = _parted(boxes, lambda box: (box.left, box.right + height / 2))
    figures = sum(len(box.text) < 16 and any(map(str.isdigit, box.text)) for box in boxes)
    is_table = figures > len(boxes) / 4
    if len(bands) > 1 and len(columns) > 1 and not is_table:
        parts = columns
    elif len(bands) > 1:
        parts = bands[:1]
        for band, gap in zip(bands[1:], gaps, strict=True):
            if gap >= 0.8 * max(gaps):
                parts.append([])
            parts[-1] += band
    else:
        yield from _rows(boxes)
        return
    for part in parts:
        yield from _in_order(part)


def _parted(
    boxes: list[Box], extent: Callable[[Box], tuple[float, float]]
) -> tuple[list[list[Box]], list[float]]:
    """The groups of boxes that overlap along one axis, and the gaps between those groups."""
    first, *rest = sorted(boxes, key=extent)
    groups, gaps, reach = [[first]], [], extent(first)[1]
    for box in rest:
        start, end = extent(box)
        if start > reach:
            groups.append([])
            gaps.append(start - reach)
        groups[-1].append(box)
        reach = max(reach, end)
    return groups, gaps


def _rows(boxes: list[Box]) -> list[Row]:
    rows: list[Row] = []
    for box in sorted(boxes, key=lambda box: box.top + box.bottom):
        if rows and (box.top + box.bottom) / 2 < rows[-1][0].bottom - rows[-1][0].height / 5:
            rows[-1].append(box)
        else:
            rows.append([box])
    return [sorted(row, key=lambda box: box.left) for row in rows]


def text_of(row: Row) -> str:
    return " ".join(box.text for box in row)


def continues(above: Row, row: Row) -> bool:
    """Whether a line goes on with the paragraph of the line above."""
    one, other = above[0], row[0]
    height = min(one.height, other.height)
    is_under = one.top < other.top < one.bottom + 0.8 * height
    overlaps = other.left < above[-1].right and one.left < row[-1].right
    is_cells = any(b.left - a.right > 2 * height for own in (above, row) for a, b in pairwise(own))
    if not (is_under and overlaps) or is_cells:
        return False
    if other.text[0].islower() and not SENTENCE_END.search(above[-1].text):
        return True
    was_full = above[-1].right - one.left > 0.6 * (row[-1].right - other.left)
    is_capitals = text_of(above).isupper() and text_of(row).isupper()
    return max(one.height, other.height) < 1.5 * height and (was_full or is_capitals)


def paragraphs_of(rows: list[Row]) -> list[str]:
    paragraphs = [[text_of(row)] for row in rows[:1]]
    for above, row in pairwise(rows):
        if not continues(above, row):
            paragraphs.append([])
        paragraphs[-1].append(text_of(row))
    return [unwrapped(lines) for lines in paragraphs]
