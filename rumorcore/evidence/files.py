"""The items in ClaimReview feeds and pages, tables of past checks, articles and their folders."""

import io
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import ijson

from rumorcore.core import limits
from rumorcore.core.errors import ColumnsError, InputError
from rumorcore.core.picture import decode, hash_of
from rumorcore.evidence import claim_review
from rumorcore.evidence.items import Item
from rumorcore.evidence.tables import CHECKS, items_in
from rumorcore.ingest import Failure, Options, Upload, json_text
from rumorcore.ingest.articles import read_article
from rumorcore.ingest.articles.kinds import kind_of
from rumorcore.ingest.sources import folder_names, is_hidden, open_source
from rumorcore.ingest.tables.files import read_sheets
from rumorcore.ingest.tables.flattened import cells_of
from rumorcore.ingest.tables.mapping import ColumnMap
from rumorcore.ingest.tables.sheet import Sheet
from rumorcore.ingest.validation import shaped_as

_TABLE_ENDINGS = {".csv", ".tsv", ".xlsx", ".xls", ".ods"}
_JSON_START = re.compile(rb'\s*(?:\{\s*["}]|\[\s*[\[{\]])')
_FEED_START = re.compile(rb'"dataFeedElement"\s*:\s*\[')
_PEEK_BYTES = 4_096

T = TypeVar("T")
Found = Iterator[Item | Failure | ColumnMap]
"""A table's mapping comes before its rows, and before any question about it."""


class _Record(NamedTuple):
    place: str
    cells: dict[str, str]


def read_items(source: Path | Upload, options: Options | None = None) -> Found:
    """A bad row or file costs only itself."""
    options = options or Options()
    if isinstance(source, Path) and source.is_dir():
        names = sorted(name for name in folder_names(source) if not is_hidden(name))
        files = [(name, source / name) for name in names if (source / name).is_file()]
        if not files:
            yield Failure(str(source), InputError("The folder holds no files."))
        for name, file in files:
            yield from _guarded(name, _in_file(name, file, options))
    else:
        yield from _guarded(source.name, _in_file(source.name, source, options))


def read_queries(path: Path) -> Iterator[str | Failure]:
    for found in read_items(path, Options({"rating": "", "date": ""})):
        if not isinstance(found, ColumnMap):
            yield found if isinstance(found, Failure) else found.claim or found.text or ""


def _guarded(place: str, found: Iterable[T]) -> Iterator[T | Failure]:
    try:
        with shaped_as("a fact-check"):
            yield from found
    except InputError as error:
        cause = error.cause.removeprefix(f"{Path(place).name}: ")
        yield Failure(place, InputError(cause, error.remedy))


def _in_file(name: str, source: Path | Upload, options: Options) -> Found:
    with open_source(source) as stream:
        options = options.for_stream(stream)
        # Without the byte order mark, and in ASCII whatever the encoding.
        start = stream.peek(_PEEK_BYTES).decode("ascii", "ignore").replace("\0", "").encode()
        if _JSON_START.match(start) and _FEED_START.search(start):
            found = _in_feed(name, stream)
        elif _JSON_START.match(start):
            found = _in_json(name, options.lines(stream), options)
        elif _TABLE_ENDINGS.intersection(Path(name.lower()).suffixes):
            found = _in_tables(name, source, options)
        else:
            found = _in_article(name, stream.read(limits.ARTICLE_BYTES.most + 1), options)
        is_empty = True
        for item in found:
            is_empty = is_empty and isinstance(item, ColumnMap)
            yield item
    if is_empty:
        raise InputError("It holds no fact-checks.")


def _in_feed(name: str, stream: io.BufferedReader) -> Found:
    """Element by element, so that a feed of any size can be read."""
    if stream.peek(3).startswith(b"\xef\xbb\xbf"):
        stream.read(3)
    try:
        for at, element in enumerate(ijson.items(stream, "dataFeedElement.item"), 1):
            yield from _guarded(f"{name}: element {at}", claim_review.checks_in(element))
    except (ijson.JSONError, UnicodeError) as error:
        raise InputError("The feed is cut off or damaged from here on. Get it again.") from error


def _in_json(name: str, lines: Iterator[str], options: Options) -> Found:
    """Markup gives its checks. The other records are the rows of one table."""
    found = list(_json_values(name, lines, options))
    records = [own for own in found if isinstance(own, _Record)]
    header = list(dict.fromkeys(key for record in records for key in record.cells))
    limits.CELLS.check(len(header) * len(records))
    if records:
        rows = [(at, [own.cells.get(key, "") for key in header]) for at, own in enumerate(records)]
        yield (columns := ColumnMap(Sheet(header, rows, from_json=True), CHECKS, options.columns))
        items = items_in(columns, options.date_order, [own.place for own in records])
    yield from (next(items) if isinstance(own, _Record) else own for own in found)


def _json_values(
    name: str, lines: Iterator[str], options: Options
) -> Iterator[Item | Failure | _Record]:
    """One value a line if the first or second line is one, or else one document."""
    numbered = ((at, line) for at, line in enumerate(lines, 1) if line.strip())
    first = list(islice(numbered, 2))
    by_line = any(line.startswith("{") and line.rstrip().endswith("}") for _, line in first)
    if by_line and not first[0][1].lstrip().startswith("["):
        for at, line in chain(first, numbered):
            yield from _guarded(f"{name}: line {at}", _in_text(f"{name}: line {at}", line, options))
    else:
        text = options.document(line for _, line in chain(first, numbered))
        yield from _in_text(name, text, options)


def _in_text(place: str, text: str, options: Options) -> Iterator[Item | Failure | _Record]:
    value = json_text.parse(options.checked(text))
    if not isinstance(value, list):
        yield from _in_record(place, value)
        return
    for at, record in enumerate(value, 1):
        yield from _guarded(f"{place}: record {at}", _in_record(f"{place}: record {at}", record))


def _in_record(place: str, record: dict[str, Any]) -> Iterator[Item | _Record]:
    if claim_review.is_markup(record):
        yield from claim_review.checks_in(record)
    else:
        yield _Record(place, cells_of(record))


def _in_tables(name: str, source: Path | Upload, options: Options) -> Found:
    """A workbook's sheets that have no claims are passed over, if another has some."""
    sheets, usable = read_sheets(source, options, CHECKS), []
    for sheet in sheets:
        with suppress(ColumnsError):
            if "claim" in ColumnMap(sheet, CHECKS, options.columns):
                usable.append(sheet)
    for sheet in usable or sheets[:1]:
        yield (columns := ColumnMap(sheet, CHECKS, options.columns))
        places = [f"{name}: row {number}" for number, _ in sheet.rows]
        items = items_in(columns, options.date_order, places)
        for item, (_, cells), place in zip(items, columns.rows(), places, strict=True):
            if isinstance(item, Item) and isinstance(source, Path) and "picture" in cells:
                yield from _guarded(place, _with_picture(item, source.parent, cells["picture"]))
            else:
                yield item


def _with_picture(item: Item, folder: Path, name: str) -> Iterator[Item]:
    """A row may name a picture in its table's folder. Any other value, such as a link, is left."""
    path = os.path.realpath(folder / name.replace("\0", ""))
    if os.path.isfile(path) and Path(path).is_relative_to(folder.resolve()):
        with open_source(Path(path)) as stream:
            content = stream.read(limits.ARTICLE_BYTES.most)
        item = item.model_copy(update={"picture": hash_of(decode(content)) or None})
    yield item


def _in_article(name: str, content: bytes, options: Options) -> Iterator[Item]:
    """A page with ClaimReview markup is a fact-check, whether or not its body can be read."""

    def article() -> Item:
        return Item.of_article(read_article(Upload(Path(name).name, content), options.encoding))

    if kind_of(content) == "picture":  # its words may be the rumor's, so they are no evidence
        yield Item(id=name, text=f"Picture: {name}", picture=hash_of(decode(content)))
        return
    if not (checks := claim_review.checks_on_page(content)):
        yield article().model_copy(update={"id": name})
        return
    body = None
    with suppress(InputError):
        body = article()
    yield from (claim_review.of_page(check, body) for check in checks)
