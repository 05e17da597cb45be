"""The items in ClaimReview feeds and pages, tables of past checks, articles and their folders."""

import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

import ijson

from rumorcore.core import limits
from rumorcore.core.errors import InputError, Remedy
from rumorcore.evidence import claim_review
from rumorcore.evidence.items import Item
from rumorcore.ingest import Failure, Options, Upload, json_text
from rumorcore.ingest.articles import read_article
from rumorcore.ingest.sources import folder_names, is_hidden, open_source
from rumorcore.ingest.tables.files import read_sheets
from rumorcore.ingest.validation import shaped_as

_NAMES = {
    "id": "id",
    "claim": "claim claimreviewed claimtext statement",
    "title": "title headline",
    "url": "url link reviewurl factcheckurl",
    "rating": "rating reviewrating textualrating verdict ruling label",
    "date": "date datepublished reviewdate published",
    "publisher": "publisher factchecker organisation organization",
    "text": "text body article",
}
"""What a row may call each field, the likeliest first."""
_TABLE_ENDINGS = {".csv", ".tsv", ".xlsx", ".xls", ".ods"}
_JSON_START = re.compile(rb'\s*(?:\{\s*["}]|\[\s*[\[{\]])')
_FEED_START = re.compile(rb'"dataFeedElement"\s*:\s*\[')
_PEEK_BYTES = 4_096

Found = Iterator[Item | Failure]


def read_items(source: Path | Upload, options: Options | None = None) -> Found:
    """A bad row or file costs only itself."""
    options = options or Options()
    if unknown := options.columns.keys() - _NAMES.keys():
        raise InputError(f"A check has no field '{min(unknown)}'. Choose from {', '.join(_NAMES)}.")
    if isinstance(source, Path) and source.is_dir():
        names = sorted(name for name in folder_names(source) if not is_hidden(name))
        files = [(name, source / name) for name in names if (source / name).is_file()]
        if not files:
            yield Failure(str(source), InputError("The folder holds no files."))
        for name, file in files:
            yield from _guarded(name, _in_file(name, file, options))
    else:
        yield from _guarded(source.name, _in_file(source.name, source, options))


def _guarded(place: str, found: Iterable[Item | Failure]) -> Found:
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
        count = 0
        for count, item in enumerate(found, 1):  # noqa: B007
            yield item
    if not count:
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
    """One value a line if the first or second line is one, or else one document."""
    numbered = ((at, line) for at, line in enumerate(lines, 1) if line.strip())
    first = list(islice(numbered, 2))
    by_line = any(line.startswith("{") and line.rstrip().endswith("}") for _, line in first)
    if by_line and not first[0][1].lstrip().startswith("["):
        for part in (first, numbered):
            for at, line in part:
                yield from _guarded(f"{name}: line {at}", _in_text(name, line, options))
    else:
        text = options.document(line for part in (first, numbered) for _, line in part)
        yield from _in_text(name, text, options)


def _in_text(name: str, text: str, options: Options) -> Found:
    value = json_text.parse(options.checked(text))
    if not isinstance(value, list):
        yield from _in_record(value, options)
        return
    for at, record in enumerate(value, 1):
        yield from _guarded(f"{name}: record {at}", _in_record(record, options))


def _in_record(record: dict[str, Any], options: Options) -> Iterator[Item]:
    if claim_review.is_markup(record):
        yield from claim_review.checks_in(record)
    else:
        columns = _columns(list(record), options)
        yield Item(**{field: record[name] for field, name in columns.items()})


def _in_tables(name: str, source: Path | Upload, options: Options) -> Found:
    sheets = read_sheets(source, options)
    usable = [sheet for sheet in sheets if "claim" in _columns(sheet.header, options)]
    if sheets and not usable:
        raise InputError(
            f"No column holds the claims. The columns are: {', '.join(sheets[0].header[:30])}.",
            Remedy("column", "Name that column, or call it 'claim'", "claim=NAME"),
        )
    for sheet in usable:
        for number, cells in sheet.rows:
            row = dict(zip(sheet.header, cells, strict=True))
            yield from _guarded(f"{name}: row {number}", _in_record(row, options))


def _columns(header: list[str], options: Options) -> dict[str, str]:
    def plain(name: str) -> str:
        return re.sub(r"[\W_]", "", name).casefold()

    spelt = {plain(name): name for name in header}
    found = {}
    for field, usual in _NAMES.items():
        names = [options.columns[field]] if field in options.columns else usual.split()
        if present := [spelt[plain(name)] for name in names if plain(name) in spelt]:
            found[field] = present[0]
    return found


def _in_article(name: str, content: bytes, options: Options) -> Iterator[Item]:
    """A page with ClaimReview markup is a fact-check, whether or not its body can be read."""

    def article() -> Item:
        return Item.of_article(read_article(Upload(Path(name).name, content), options.encoding))

    body = None
    with suppress(InputError):
        body = article()
    checks = claim_review.checks_on_page(content, body)
    yield from checks or [(body or article()).model_copy(update={"id": name})]
