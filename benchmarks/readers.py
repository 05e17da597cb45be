"""Files whose shape could make reading slower than linear, each at two sizes."""

import gc
import io
import json
import time
import zipfile
from collections.abc import Callable, Iterator

import openpyxl

from benchmarks.measure import Row, costs
from rumorcore import read
from rumorcore.core.errors import LimitError
from rumorcore.ingest import Upload

_REPEATS = 5


def _one_author(rows: int) -> bytes:
    lines = (f"{at},,post {at},newsdesk,{1000 + at}\n" for at in range(1, rows + 1))
    return f"id,parent,text,user,followers\n{''.join(lines)}".encode()


def _keyed_comments(rows: int) -> bytes:
    lines = (f"p{at % (rows // 60)}x,demo{at % 97},comment {at}\n" for at in range(rows))
    return f"post_id,username,comment_text\n{''.join(lines)}".encode()


def _tweets_of_one_author(lines: int) -> bytes:
    tweets = (
        {"id_str": str(at), "text": "a post", "user": {"id_str": "7", "followers_count": at}}
        for at in range(1, lines + 1)
    )
    return "\n".join(map(json.dumps, tweets)).encode()


def _workbook(more_rows: str) -> bytes:
    book, plain, changed = openpyxl.Workbook(), io.BytesIO(), io.BytesIO()
    for row in (("id", "text"), (1, "The bridge has collapsed")):
        book.worksheets[0].append(row)
    book.save(plain)
    end = b"</sheetData>"
    with zipfile.ZipFile(plain) as old, zipfile.ZipFile(changed, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(end, more_rows.encode() + end))
    return changed.getvalue()


def _last_column(rows: int) -> bytes:
    return _workbook("".join(f'<row r="{at}"><c r="XFD{at}"/></row>' for at in range(3, rows + 3)))


def _far_row(number: int) -> bytes:
    return _workbook(f'<row r="{number}"><c r="A{number}"/></row>')


_SHAPES: tuple[tuple[str, Callable[[int], bytes], int], ...] = (
    ("a table of one author's {:,} posts, each with another profile", _one_author, 600),
    ("{:,} tweets of one author, each with another profile", _tweets_of_one_author, 600),
    ("{:,} comments keyed by their post", _keyed_comments, 1_200),
    ("a workbook formatted to its last column in {:,} rows", _last_column, 500),
    ("a workbook formatted down to row {:,}", _far_row, 100_000),
)


def _processor_seconds(content: bytes) -> float:
    gc.collect()
    start = time.process_time()
    read(Upload("file", content))
    return time.process_time() - start


def awkward_files() -> Iterator[Row]:
    gc.freeze()  # or each full collection also sweeps torch
    for words, make, size in _SHAPES:
        large, small = make(10 * size), make(size)
        pairs = [
            (_processor_seconds(large), _processor_seconds(small)) for _ in range(_REPEATS + 1)
        ]
        yield costs(f"Reading {words.format(10 * size)}", f"{size:,}", pairs[1:], 13)
    gc.unfreeze()

    swollen = Upload("file", _workbook("<row/>" * 30_000_000))
    start = time.process_time()
    try:
        read(swollen)
    except LimitError:
        taken = time.process_time() - start
        work = "Refusing a workbook that unpacks to 180 MB"
        yield Row(work, "", f"{taken:.3f} s", "under 2 s", taken < 2)
    else:
        raise RuntimeError("The oversized workbook was read.")


BENCHMARKS = (awkward_files,)
