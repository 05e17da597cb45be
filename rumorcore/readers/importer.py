"""Tells what each source is by its content, and streams the cases in it."""

import io
import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, islice, tee
from pathlib import Path
from typing import Any, BinaryIO

from rumorcore.readers import json_text, links
from rumorcore.readers.formats import Whole, find_format, format_of
from rumorcore.readers.outline import read_outline
from rumorcore.readers.platforms.thread_folders import ReadBytes, read_threads, thread_folders
from rumorcore.readers.report import Failure, Report
from rumorcore.readers.sources import (
    Options,
    Source,
    Upload,
    folder_names,
    is_zip,
    open_source,
    open_zip,
    read_member,
)
from rumorcore.readers.tables.claims import read_claims
from rumorcore.readers.tables.posts import read_posts
from rumorcore.readers.tables.sheet import Sheet, find_sheet, text_candidates, workbook_candidates
from rumorcore.readers.thread_builder import ThreadBuilder
from rumorcore.readers.validation import shaped_as
from rumorcore.schema import Case
from rumorcore.schema.errors import InputError, RumorcoreError

Item = Case | Failure

_JSON_START = re.compile(r"""\{|\[\s*(?:[\[{"'\]]|\d+\s*,|$)""")
_HTML_START = re.compile(
    r"<(?:!|\?xml|(?:html|head|body|meta|div|title|script|style|h1|p)\b)", re.I
)
_JSON_ENDINGS = (".json", ".jsonl", ".ndjson")
_TABLE_ENDINGS = (".csv", ".tsv")
_LINES_TRIED = 5


class Import:
    """Iterate once, for cases and failures in order; `report` then says what was found.

    Consecutive exports of one platform are pooled, since a thread can span several files.
    """

    def __init__(self, sources: Iterable[Source], options: Options | None = None) -> None:
        self.sources = sources
        self.options = options or Options()
        self.report = Report()
        self._builder: ThreadBuilder | None = None
        self._builder_name = ""

    def __iter__(self) -> Iterator[Item]:
        for item in chain(chain.from_iterable(map(self._source, self.sources)), self._flush()):
            if isinstance(item, Failure):
                self.report.failures += 1
            else:
                self.report.add(item)
            yield item

    def _source(self, source: Source) -> Iterator[Item]:
        name = source.name if isinstance(source, Upload) else str(source)
        try:
            if isinstance(source, str) and links.is_link(source):
                source = links.fetch(source)
            place = source if isinstance(source, Upload) else Path(source)
            if isinstance(place, Path) and place.is_dir():
                above = "".join(f"{part}/" for part in place.resolve().parts[1:][-3:])
                names = [above + inside for inside in folder_names(place)]
                yield from self._folder(
                    name, names, lambda file: (place / file.removeprefix(above)).read_bytes()
                )
            else:
                with open_source(place) as stream:
                    yield from self._file(name, stream)
        except RumorcoreError as error:
            yield from self._direct(name, [Failure("", error)])

    def _direct(self, name: str, items: Iterable[Item]) -> Iterator[Item]:
        """Items that are complete as they are, after any export that came before them."""
        yield from self._flush()
        for item in items:
            if isinstance(item, Failure):
                item = Failure(", ".join(filter(None, (name, item.place))), item.error)
            yield item

    def _flush(self) -> Iterator[Item]:
        builder, self._builder = self._builder, None
        if builder:
            empty = Failure("", InputError("The export holds no posts. Fetch the thread again."))
            yield from self._direct(self._builder_name, list(builder.cascades()) or [empty])

    def _folder(self, name: str, names: list[str], read: ReadBytes) -> Iterator[Item]:
        if threads := thread_folders(names):
            yield from self._direct(name, read_threads(threads, read, self.report))
            return
        files = [
            file
            for file in sorted(names)
            if file.lower().endswith(_JSON_ENDINGS + _TABLE_ENDINGS)
            and not file.rpartition("/")[2].startswith(".")
        ]
        if not files:
            raise InputError("It holds no PHEME or RumourEval threads, and no JSON or CSV files.")
        for file in files:
            inner = f"{name}: {file.rpartition('/')[2]}"
            try:
                yield from self._text(inner, io.BytesIO(read(file)))
            except InputError as error:
                yield from self._direct(inner, [Failure("", error)])

    def _file(self, name: str, stream: io.BufferedReader) -> Iterator[Item]:
        if not is_zip(stream):
            yield from self._text(name, stream)
            return
        archive = open_zip(stream)
        if "xl/workbook.xml" in archive.namelist():
            sheet = find_sheet(workbook_candidates(stream), self.options.columns)
            yield from self._table(name, sheet)
        else:
            files = [member.filename for member in archive.infolist() if not member.is_dir()]
            yield from self._folder(name, files, partial(read_member, archive))

    def _text(self, name: str, stream: BinaryIO) -> Iterator[Item]:
        lines, ahead = tee(self.options.lines(stream))
        is_json_lines = self._is_json_lines(list(islice(filter(str.strip, ahead), _LINES_TRIED)))
        del ahead  # or it would hold every line that is read
        if is_json_lines:
            numbered = ((at, line) for at, line in enumerate(lines, 1) if line.strip())
            yield from self._records(name, ((f"line {at}", line) for at, line in numbered))
            return

        text = self.options.document(lines)
        start = text.lstrip()[:200]
        if not start:
            raise InputError("The file is empty. Save it again.")
        if _HTML_START.match(start):
            raise InputError(
                "This is an HTML web page, not JSON or a table: perhaps a log-in or block page. "
                "Save the data itself."
            )
        if _JSON_START.match(start):
            yield from self._records(name, [("", text)])
        else:
            yield from self._plain_text(name, text)

    def _plain_text(self, name: str, text: str) -> Iterator[Item]:
        ending = Path(name).suffix.lower()
        if links.is_link(text):
            yield from self._source(text.strip())
            return
        named_table = ending in _TABLE_ENDINGS or bool(self.options.columns)
        sheet = find_sheet(text_candidates(text), self.options.columns)
        if named_table or len(sheet.columns) > 1:
            yield from self._table(name, sheet)
        elif ending in _JSON_ENDINGS:
            raise InputError(
                "This is not valid JSON: it starts with neither { nor [. Save it again."
            )
        else:
            yield from self._direct(name, [read_outline(text)])

    def _table(self, name: str, sheet: Sheet) -> Iterator[Item]:
        if "claim" in sheet.columns and "parent" not in sheet.columns:
            return self._direct(name, read_claims(sheet))
        return self._direct(name, read_posts(sheet, self.options, self.report))

    def _parse(self, text: str) -> Any:
        return json_text.parse(self.options.checked(text))

    def _is_json_lines(self, lines: list[str]) -> bool:
        """A whole value with more after it or, if the first line is bad, whole records after it."""
        if len(lines) < 2 or lines[0].strip() == "[" or lines[0].rstrip().endswith(("[", "},")):
            return False
        for at, line in enumerate(lines):
            try:
                value = self._parse(line)
            except InputError:
                continue
            # An inner line of one document can be a whole post, but it is indented.
            starts_record = not line[0].isspace() and find_format(value)
            if isinstance(value, dict | list) and (at == 0 or starts_record):
                return True
        return False

    def _records(self, name: str, texts: Iterable[tuple[str, str]]) -> Iterator[Item]:
        """A file in which nothing can be read fails once, not once a line."""
        held: list[Failure] | None = []
        for place, outcome in self._outcomes(name, texts):
            if isinstance(outcome, InputError):
                failure = Failure(", ".join(filter(None, (name, place))), outcome)
                if held is None:
                    yield failure
                elif len(held) < 10_000:
                    held.append(failure)
                continue
            yield from held or ()
            held = None
            yield from outcome
        if held is not None:
            empty = Failure(name, InputError("The file is empty: its list holds no items."))
            yield from self._direct("", held[:1] or [empty])

    def _outcomes(
        self, name: str, texts: Iterable[tuple[str, str]]
    ) -> Iterator[tuple[str, list[Item] | InputError]]:
        for place, text in texts:
            try:
                value = self._parse(text)
            except InputError as error:
                yield place, error
                continue
            records = value if isinstance(value, list) else [value]
            # Several Reddit listings saved in one array are each an array themselves.
            records = [
                r for inner in records for r in (inner if isinstance(inner, list) else [inner])
            ]
            for at, record in enumerate(records, 1):
                inner = f"{place} item {at}".strip() if len(records) > 1 else place
                try:
                    yield inner, self._record(name, record)
                except InputError as error:
                    yield inner, error

    def _record(self, name: str, record: Any) -> list[Item]:
        found = format_of(record)
        with shaped_as(found.name):
            if isinstance(found, Whole):
                return list(self._direct(name, [found.convert(record)]))
            pooled = self._builder and self._builder.platform == found.platform
            if not (pooled and (found.platform or name == self._builder_name)):
                builder = ThreadBuilder(found.platform, self.report)
                found.collect(record, builder)
                earlier = list(self._flush())
                self._builder, self._builder_name = builder, name
                return earlier
            assert self._builder is not None
            found.collect(record, self._builder)
            return []
