"""Where input comes from, and the options for reading it."""

import io
import os
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO

from rumorcore.schema import limits
from rumorcore.schema.errors import InputError
from rumorcore.schema.fields import DateOrder


@dataclass(frozen=True)
class Upload:
    """A file held in memory."""

    name: str
    content: bytes


Source = str | os.PathLike[str] | Upload
"""A file, a folder, a link to a Bluesky post, or an upload."""


@dataclass(frozen=True)
class Options:
    columns: Mapping[str, str] = field(default_factory=dict)
    """Which column of a table holds each field, such as {"text": "Comment"}."""
    encoding: str = "utf-8"
    date_order: DateOrder | None = None

    def lines(self, stream: BinaryIO) -> Iterator[str]:
        """A line past the size limit is cut just past it. Bad bytes wait for `checked`."""
        most = limits.DOCUMENT_BYTES.most
        try:
            with io.TextIOWrapper(stream, self.encoding, errors="surrogateescape") as text:
                while line := text.readline(most + 1):
                    yield line.removeprefix("\ufeff")
                    while line and not line.endswith("\n"):
                        line = text.readline(most)
        except LookupError as error:
            raise InputError(f"There is no text encoding called '{self.encoding}'.") from error
        except UnicodeError as error:
            raise self._wrong_encoding() from error

    def checked(self, text: str) -> str:
        """The text, if it was all in the encoding and is within the size limit."""
        try:
            limits.DOCUMENT_BYTES.check(len(text.encode()))
        except UnicodeError as error:
            raise self._wrong_encoding() from error
        if "\0" in text[:100]:
            raise self._wrong_encoding()
        return text

    def document(self, lines: Iterable[str]) -> str:
        text = io.StringIO()
        for line in lines:
            text.write(line)
            limits.DOCUMENT_BYTES.check(text.tell())
        return self.checked(text.getvalue())

    def _wrong_encoding(self) -> InputError:
        return InputError(
            f"The file is not {self.encoding.upper()} text. Save it as UTF-8, or name its encoding "
            "(such as --encoding cp1252 or --encoding utf-16)."
        )


def open_source(source: Path | Upload) -> io.BufferedReader:
    if isinstance(source, Upload):
        limits.DOCUMENT_BYTES.check(len(source.content))
        return io.BufferedReader(io.BytesIO(source.content))
    try:
        return source.open("rb")
    except OSError as error:
        raise InputError(f"The file cannot be opened: {error.strerror}. Check its path.") from error


def folder_names(folder: Path) -> Iterator[str]:
    """Every file below a folder, relative to it and with slashes."""
    for inside, _, files in os.walk(folder):
        prefix = "".join(f"{part}/" for part in Path(inside).relative_to(folder).parts)
        yield from (prefix + file for file in files)


def is_zip(stream: io.BufferedReader) -> bool:
    return stream.peek(4).startswith((b"PK\x03\x04", b"PK\x05\x06"))


def open_zip(stream: BinaryIO) -> zipfile.ZipFile:
    """Python never unpacks more than a member's stated size, so the stated sizes can be checked."""
    try:
        archive = zipfile.ZipFile(stream)
    except (zipfile.BadZipFile, NotImplementedError, OSError, ValueError) as error:
        raise InputError("The zip or workbook is damaged or cut off. Save it again.") from error
    limits.UNPACKED_BYTES.check(sum(member.file_size for member in archive.infolist()))
    return archive


def read_member(archive: zipfile.ZipFile, name: str) -> bytes:
    limits.DOCUMENT_BYTES.check(archive.getinfo(name).file_size)
    try:
        with archive.open(name) as member:
            return member.read(limits.DOCUMENT_BYTES.most + 1)
    except Exception as error:  # each kind of compression has errors of its own
        raise InputError(f"{name} is damaged or needs a password. Zip it again.") from error
