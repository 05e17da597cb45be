"""A JSON file's records: each in a known format is read as that, and the rest as a table."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from rumorcore.core.errors import InputError
from rumorcore.core.identity import digest
from rumorcore.ingest import json_text
from rumorcore.ingest.formats import NESTED, Export, Whole, find_format
from rumorcore.ingest.json_shapes import (
    Json,
    fields_of,
    grouped_records,
    has_text,
    keyed_records,
    reply_lists,
)
from rumorcore.ingest.platforms import telegram
from rumorcore.ingest.pool import Found
from rumorcore.ingest.report import Failure, Report
from rumorcore.ingest.sources import Options
from rumorcore.ingest.tables.columns import POSTS
from rumorcore.ingest.tables.flattened import RecordTable
from rumorcore.ingest.tables.sheet import Sheet
from rumorcore.ingest.thread_builder import ThreadBuilder
from rumorcore.ingest.validation import shaped_as

_DEEPEST_WRAPPER = 6
_MOST_HELD = 10_000
_PLATFORM_NAMES = {"x": "twitter"}
_OF_A_POST = {"id", "user", "handle", "time"}


@dataclass(frozen=True)
class _Record:
    value: Any
    format: Whole | Export | None = None
    platform: str | None = None


def read_json(
    name: str,
    texts: Iterable[tuple[str, str]],
    options: Options,
    report: Report,
    read_table: Callable[[str, Sheet], Iterator[Found]],
) -> Iterator[Found]:
    """`texts` are the file's lines with their places, or its one document.

    A file in which nothing can be read fails once, not once a line.
    """
    chosen = options.table_columns.get(name, options.columns)
    tables: dict[str | None, RecordTable] = defaultdict(RecordTable)
    held: list[Failure] | None = []
    unknown: list[tuple[str, Json]] = []
    has_threads = False
    for place, record in _records(texts, options, chosen.get("text")):
        try:
            if isinstance(record, InputError):
                raise record
            if record.format and not (record.format is NESTED and chosen):
                found = _read(name, record, options, report)
                has_threads |= isinstance(record.format, Whole)
            elif _is_post(record.value, chosen.get("text")) or record.platform:
                tables[record.platform].add(record.value)
                continue
            elif held is None or not _may_be_a_post(record.value):
                raise _refusal(record.value)
            else:
                unknown.append((place, record.value))
                continue
        except InputError as error:
            if held is None:
                yield Failure(place, error).within(name)
            elif len(held) < _MOST_HELD:
                held.append(Failure(place, error).within(name))
            continue
        yield from held or ()
        yield from (Failure(place, _refusal(value)).within(name) for place, value in unknown)
        held, unknown = None, []
        yield found

    for _, value in unknown:
        tables[None].add(value)
    if held is not None and not tables:
        yield held[0] if held else Failure(name, InputError("The file's list is empty."))
        return
    yield from held or ()
    for platform, table in tables.items():
        # Beside whole threads, a bare post is a thread with no replies.
        sheet = table.sheet(platform, "posts" if has_threads else "")
        yield from read_table(
            f"{name} ({platform})" if len(tables) > 1 and platform else name, sheet
        )


def _read(name: str, record: _Record, options: Options, report: Report) -> Found:
    assert record.format
    with shaped_as(record.format.name):
        if isinstance(record.format, Whole):
            return report.take_whole(record.format.convert(record.value, options))
        builder = ThreadBuilder(record.platform or record.format.platforms[0], "", name)
        record.format.collect(record.value, builder)
        builder.count_records()
        return builder


def _records(
    texts: Iterable[tuple[str, str]], options: Options, text_key: str | None
) -> Iterator[tuple[str, _Record | InputError]]:
    for place, text in texts:
        try:
            value = json_text.parse(options.checked(text))
        except InputError as error:
            yield place, error
            continue
        records = list(_unwrapped(value, text_key, is_document=not place))
        for at, record in enumerate(records, 1):
            yield f"{place} item {at}".strip() if records[1:] else place, record


def _unwrapped(
    value: Any, text_key: str | None, is_document: bool = False, depth: int = 0
) -> Iterator[_Record]:
    """The records inside whatever lists, envelopes and API responses hold them."""
    inner: list[Any] = []
    if isinstance(value, list) and depth < _DEEPEST_WRAPPER:
        inner = value
    elif not isinstance(value, dict) or _is_verdict(value):
        yield _Record(value)
    elif enveloped := _opened_envelope(value):
        yield enveloped
    elif found := find_format(value):
        if isinstance(found, Export) and found.misses_replies(value):
            yield _Record(value, None, found.platforms[0])
        else:
            yield _Record(value, found)
    elif is_document and (inner := keyed_records(value) or grouped_records(value)):
        pass
    elif depth >= _DEEPEST_WRAPPER or _is_post(value, text_key):
        yield _Record(value)
    elif source := _source_with_comments(value):
        yield _Record(source)
    elif not (inner := telegram.chats_in(value) or _contents(value, text_key, is_document)):
        yield _Record(value)
    for item in inner:
        yield from _unwrapped(item, text_key, depth=depth + 1)


def _opened_envelope(record: Json) -> _Record | None:
    """Zeeschuimer wraps each item in its metadata, and 4CAT puts that inside the item."""
    about = record.get("__import_meta", record)
    item = record.get("data") if about is record else record
    if not (isinstance(about, dict) and isinstance(item, dict) and about.get("source_platform")):
        return None
    platform = re.split(r"[.-]", str(about["source_platform"]).lower().removeprefix("www."))[0]
    platform = _PLATFORM_NAMES.get(platform, platform)
    return _Record(item, find_format(item, platform), platform)


def _is_post(record: Any, text_key: str | None) -> bool:
    if not isinstance(record, dict) or _is_verdict(record):
        return False
    if POSTS.collector_of(record) or text_key in record:
        return True
    if text_key and isinstance(record.get(text_key.partition(".")[0]), dict):
        return True
    # An API's response has a `message` too, but neither author, time nor id.
    return has_text(record) and bool(
        "message" not in record or _OF_A_POST & fields_of(record).keys() or reply_lists(record)
    )


def _source_with_comments(record: Json) -> Json | None:
    """A title, or a post in an object of its own, beside the list of its comments."""
    comments = reply_lists(record)
    if not comments or any(find_format(own[0]) not in (None, NESTED) for own in comments.values()):
        return None
    posts = [value for value in record.values() if has_text(value)]
    if len(posts) == 1:
        return posts[0] | comments
    return record if "title" in fields_of(record) else None


def _contents(wrapper: Json, text_key: str | None, is_document: bool) -> list[Any]:
    """The posts that a wrapper holds, at any depth. A list named as comments has a source."""
    comments = reply_lists(wrapper)
    about = fields_of(wrapper)
    found: list[Any] = []
    lists: list[list[Any]] = []
    waiting = [(key, value, 0) for key, value in reversed(wrapper.items())]
    while waiting:
        key, value, depth = waiting.pop()
        if isinstance(value, dict) and is_document and has_text(next(iter(value.values()), None)):
            value = keyed_records(value) or value
        first = value[0] if isinstance(value, list) and value else value
        if not isinstance(first, dict):
            continue
        items = value if isinstance(value, list) else [value]
        if find_format(first) not in (None, NESTED):
            found += items
        elif depth == 0 and key in comments and not found:
            source = about.get("id") or about.get("thread") or about.get("url")
            source = source or f"above-{digest(*map(fields_of(first).get, ('id', 'text')))}"
            found += [{"link_id": source} | own if isinstance(own, dict) else own for own in items]
        elif _is_post(first, text_key) and (is_document or len(fields_of(first)) > 2):
            found += items
        elif isinstance(value, list):
            lists.append(value)
        elif depth < _DEEPEST_WRAPPER:
            waiting += [(name, own, depth + 1) for name, own in reversed(value.items())]
    if not is_document and _OF_A_POST & about.keys() and not comments:
        return []  # one of many posts, whose text has an unusual name
    return found or (
        max(lists, key=len) if lists and is_document and not _is_error(wrapper) else []
    )


def _is_error(record: Json) -> bool:
    status = record.get("status", record.get("code"))
    failed = isinstance(status, int) and status >= 400
    return (
        failed or bool(record.get("error") or record.get("errors")) or list(record) == ["message"]
    )


def _is_verdict(record: Json) -> bool:
    return record.keys() >= {"label", "probabilities", "models"}


def _may_be_a_post(record: Any) -> bool:
    return isinstance(record, dict) and not (_is_error(record) or _is_verdict(record))


def _refusal(record: Any) -> InputError:
    if isinstance(record, dict) and _is_error(record):
        return InputError("This is an API's error message, not a thread. Fetch the thread again.")
    if isinstance(record, dict) and _is_verdict(record):
        return InputError("These are rumorcore's verdicts. Give the file that they were made from.")
    keys = f" (its keys: {', '.join(list(record)[:8])})" if isinstance(record, dict) else ""
    return InputError(
        f"This JSON is in no format that rumorcore reads{keys}. A cascade needs 'posts', and a "
        "claim needs 'claim' and 'evidence'."
    )
