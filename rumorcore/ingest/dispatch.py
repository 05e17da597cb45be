"""Tells what each source is by its content, and hands it to the parser for that."""

import io
import re
import unicodedata
from collections.abc import Callable, Generator, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, islice, tee
from pathlib import Path

from rumorcore.core import limits
from rumorcore.core.errors import InputError, RumorcoreError
from rumorcore.core.settings import Settings
from rumorcore.ingest import json_text, links, media
from rumorcore.ingest.articles.article import Progress
from rumorcore.ingest.json_records import read_json
from rumorcore.ingest.outline import has_outline_signs, read_outline
from rumorcore.ingest.platforms import whatsapp, x_archive
from rumorcore.ingest.platforms.thread_folders import read_threads, thread_folders
from rumorcore.ingest.pool import Found
from rumorcore.ingest.report import Failure, Report, counted, listed
from rumorcore.ingest.sources import (
    Frame,
    Options,
    Source,
    Upload,
    folder_names,
    is_hidden,
    is_zip,
    open_source,
    open_zip,
    read_member,
)
from rumorcore.ingest.tables.delimited import delimited_sheet
from rumorcore.ingest.tables.files import frame_sheet
from rumorcore.ingest.tables.sheet import Sheet
from rumorcore.ingest.tables.table import Table
from rumorcore.ingest.tables.workbook import is_workbook, workbook_sheets
from rumorcore.ingest.validation import shaped_as

_JSON_START = re.compile(r"""\{|\[\s*(?:[\[{"'\]]|\d+\s*,|$)""")
_FENCE = re.compile(r"```\w*\s*")
_HTML_START = re.compile(
    r"<(?:!|\?xml|(?:html|head|body|meta|div|title|script|style|h1|p)\b)", re.I
)
_OTHER_FILES = {
    rb"%PDF": "a PDF. Give it as evidence for a claim",
    rb"\xd0\xcf\x11\xe0": "an old or locked Office file. Save it as xlsx or CSV, with no password",
    rb"\x28\xb5\x2f\xfd": "packed with Zstandard. Unpack it first",
    rb".{257}ustar": "a tar archive. Unpack it, and give the folder",
}
_OTHER_ZIPS = {
    "word/document.xml": "a Word file. Give it as evidence for a claim, or paste the posts in it",
    "content.xml": "an OpenDocument file. Save it as xlsx or CSV",
}
_JSON_ENDINGS = (".json", ".jsonl", ".ndjson")
_TABLE_ENDINGS = (".csv", ".tsv", ".tab")
_READ_IN_FOLDERS = (*_JSON_ENDINGS, *_TABLE_ENDINGS, ".xlsx", ".txt")
_PACKED_ENDING = re.compile(r"\.(?:gz|xz|bz2)$")
_LINES_TRIED = 5
_TABLES_KEPT = 50


@dataclass
class Dispatch:
    options: Options
    report: Report
    settings: Settings | None
    archives: dict[str, x_archive.Archive]
    """By folder. The files of one can come as separate sources, so they are read last."""
    progress: Progress | None = None
    tables: list[Table] = field(default_factory=list)

    def read(self, source: Source) -> Iterator[Found]:
        if isinstance(source, Frame):
            yield from self._table("The DataFrame", frame_sheet(source))
            return
        name = source.name if isinstance(source, Upload) else str(source)
        try:
            if isinstance(source, str) and links.is_link(source):
                if not self.settings:
                    raise InputError("A link cannot be read here. Give the thread as a file.")
                source = links.fetch(source, self.settings)
            place = source if isinstance(source, Upload) else Path(source)
            if isinstance(place, Path) and place.is_dir():
                yield from self._directory(name, place)
            else:
                yield from self._file(name, place)
        except RumorcoreError as error:
            yield Failure(name, error)

    def _directory(self, name: str, folder: Path) -> Iterator[Found]:
        def member(file: str) -> Path:
            if not (folder / file).is_file():
                raise InputError("It is a broken link, or no ordinary file. Mend or remove it.")
            return folder / file

        # PHEME keeps a thread's event and label in the names of the folders above it.
        above = "".join(f"{part}/" for part in folder.resolve().parts[1:][-3:])
        return self._folder(name, list(folder_names(folder)), member, above)

    def _folder(
        self, name: str, files: list[str], member: Callable[[str], Path | Upload], above: str = ""
    ) -> Iterator[Found]:
        def content(file: str) -> bytes:
            with open_source(member(file.removeprefix(above))) as stream:
                return stream.read()

        files = sorted(file for file in files if not is_hidden(file))
        skipped: list[str] = []
        if threads := thread_folders(above + file for file in files):
            inside = {folder + file for folder, own in threads.items() for file in own}
            skipped = [file for file in files if above + file not in inside]
            for item in read_threads(threads, content, self.report):
                yield item.within(name) if isinstance(item, Failure) else item
        elif parts := x_archive.parts_among(files):
            skipped = [file for file in files if file not in parts]
            for file in parts:
                yield from self._file(f"{name}/{file}", member(file), in_folder=True)
        else:
            for file in files:
                try:
                    if not (yield from self._member(f"{name}: {file}", partial(member, file))):
                        skipped.append(file)
                except InputError as error:
                    yield Failure(f"{name}: {file}", error)
            if len(skipped) == len(files):
                raise InputError("It holds no threads: no JSON, table, workbook or chat.")
        if skipped:
            what = counted(len(skipped), "file")
            self.report.note(f"{name}: Skipped {what} of another kind: {listed(skipped)}.")

    def _member(
        self, name: str, place: Callable[[], Path | Upload]
    ) -> Generator[Found, None, bool]:
        """Returns whether the file was of a kind to read."""
        if _ending(name) not in _READ_IN_FOLDERS:
            return False
        was_read = False
        for item in self._file(name, place(), in_folder=True):
            was_read = True
            yield item
        return was_read

    def _file(self, name: str, place: Path | Upload, in_folder: bool = False) -> Iterator[Found]:
        with open_source(place) as stream:
            start = stream.peek(512)
            for signature, what in _OTHER_FILES.items():
                if re.match(signature, start, re.DOTALL):
                    raise InputError(f"This is {what}.")
            if media.is_message(start, name):
                content = stream.read(limits.DOCUMENT_BYTES.most + 1)
                yield media.read_claim(Upload(name, content), self.progress)
                return
            if not is_zip(stream):
                yield from self._text(name, stream, in_folder)
                return
            archive = open_zip(stream)
            files = [member.filename for member in archive.infolist() if not member.is_dir()]
            if is_workbook(archive):
                yield from self._workbook(name, *workbook_sheets(archive, self.options.columns))
            elif other := next((file for file in _OTHER_ZIPS if file in files), None):
                raise InputError(f"This is {_OTHER_ZIPS[other]}.")
            elif in_folder:
                raise InputError("This is a zip inside a folder or zip. Give it on its own.")
            else:
                yield from self._folder(
                    name, files, lambda file: Upload(file, read_member(archive, file))
                )

    def _text(self, name: str, stream: io.BufferedReader, in_folder: bool) -> Iterator[Found]:
        options = self.options.for_stream(stream)
        read_records = partial(
            read_json, name, options=options, report=self.report, read_table=self._table
        )
        lines, ahead = tee(_unfenced(options.lines(stream)))
        first_lines = list(islice(filter(str.strip, ahead), _LINES_TRIED))
        del ahead  # or it would hold every line that is read
        if json_text.is_json_lines(first_lines):
            numbered = ((at, line) for at, line in enumerate(lines, 1) if line.strip())
            yield from read_records((f"line {at}", line) for at, line in numbered)
            return

        text = options.document(lines)
        if part := x_archive.START.match(text):
            folder = str(Path(name).parent)
            with shaped_as("X's archive"):
                archive = self.archives.get(folder) or x_archive.Archive(name)
                archive.add(name, part)
            self.archives[folder] = archive
            return
        start = text.lstrip()[:200]
        may_have_title = _ending(name) not in (*_TABLE_ENDINGS, *_JSON_ENDINGS)
        is_chat = whatsapp.matches(text, may_have_title and not _JSON_START.match(start))
        if _JSON_START.match(start) and not is_chat:
            yield from read_records([("", text)])
            return

        # macOS writes an accent as a character of its own, which would make one name into two.
        text = unicodedata.normalize("NFC", text)
        if is_chat:
            yield whatsapp.read_chat(name, text, options)
        elif in_folder and _ending(name) == ".txt":
            yield from self._plain_text_in_folder(name, text)
        elif not start:
            raise InputError("The file is empty. Save it again.")
        elif _HTML_START.match(start):
            raise InputError(
                "This is an HTML web page, not JSON or a table: perhaps a log-in or block page. "
                "Save the data itself. In Telegram, choose JSON as the format."
            )
        elif links.is_link(text) and not in_folder:
            yield from self.read(text.strip())
        elif _ending(name) in _TABLE_ENDINGS or self._columns(name):
            yield from self._table(name, delimited_sheet(text, self._columns(name)))
        elif sheet := _plain_table(text):
            yield from self._table(name, sheet)
        elif _ending(name) in _JSON_ENDINGS:
            raise InputError(
                "This is not valid JSON: it starts with neither { nor [. Save it again."
            )
        else:
            yield self.report.take_whole(read_outline(text))

    def _plain_text_in_folder(self, name: str, text: str) -> Iterator[Found]:
        """Most text files in a folder are notes, so one is read only on positive signs."""
        if sheet := _plain_table(text):
            yield from self._table(name, sheet)
        elif has_outline_signs(text) and not Path(name).name.lower().count("readme"):
            yield self.report.take_whole(read_outline(text))

    def _workbook(self, name: str, sheets: list[Sheet], hidden: list[str]) -> Iterator[Found]:
        if hidden:
            self.report.note(
                f"{name}: Skipped {counted(len(hidden), 'hidden sheet')}: {listed(hidden)}."
            )
        names = [f"{name}, sheet {sheet.name}" for sheet in sheets] if sheets[1:] else [name]
        tables = [
            Table(own, sheet, self._options(own)) for own, sheet in zip(names, sheets, strict=True)
        ]
        any_readable = any(table.holds_cases for table in tables)
        for table in tables:
            if any_readable and not table.holds_cases:
                self.tables.append(table.sample())
                self.report.note(f"{table.name}: Skipped, since no column is named like a text.")
            else:
                yield from self._read_table(table)

    def _table(self, name: str, sheet: Sheet) -> Iterator[Found]:
        return self._read_table(Table(name, sheet, self._options(name)))

    def _read_table(self, table: Table) -> Iterator[Found]:
        if len(self.tables) < _TABLES_KEPT:
            self.tables.append(table.sample())
        return table.read(self.report)

    def _columns(self, name: str) -> Mapping[str, str]:
        return self.options.table_columns.get(name, self.options.columns)

    def _options(self, name: str) -> Options:
        return replace(self.options, columns=self._columns(name))


def _unfenced(lines: Iterator[str]) -> Iterator[str]:
    """Without the code fence that comes along from a chat. Lines keep their numbers."""
    first = next(lines, "")
    if not _FENCE.fullmatch(first):
        return chain([first], lines)
    return ("\n" if _FENCE.fullmatch(line) else line for line in chain([first], lines))


def _ending(name: str) -> str:
    return Path(_PACKED_ENDING.sub("", name.lower())).suffix


def _plain_table(text: str) -> Sheet | None:
    """The text as a table, if its header is known or its rows are plainly a grid."""
    try:
        sheet = delimited_sheet(text, {})
    except InputError:
        return None
    return sheet if sheet.looks_like_a_table() else None
