"""Where input comes from, and the options for reading it."""

import bz2
import codecs
import gzip
import io
import lzma
import os
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, BinaryIO, Protocol, runtime_checkable

from rumorcore.core import limits
from rumorcore.core.errors import InputError, Remedy
from rumorcore.core.fields import DateOrder

# UTF-32's marks come first, since one of them starts with one of UTF-16's.
_BYTE_ORDER_MARKS = {
    (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE): "utf-32",
    (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE): "utf-16",
    (codecs.BOM_UTF8,): "utf-8",
}
_UNPACKERS: dict[bytes, Any] = {b"\x1f\x8b": gzip.open, b"\xfd7zXZ": lzma.open, b"BZh9": bz2.open}


@dataclass(frozen=True)
class Options:
    columns: Mapping[str, str] = field(default_factory=dict)
    """Which column of a table holds each field, such as {"text": "Comment"}."""
    encoding: str = "utf-8"
    date_order: DateOrder | None = None
    table_columns: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """In place of `columns` for one table, by the name that the import gave it."""

    def for_stream(self, stream: io.BufferedReader) -> "Options":
        """With the encoding that the stream's byte order mark names, if it has one."""
        start = stream.peek(4)
        named = (name for marks, name in _BYTE_ORDER_MARKS.items() if start.startswith(marks))
        return replace(self, encoding=next(named, self.encoding))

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
            f"The file is not {self.encoding.upper()} text.",
            Remedy("encoding", "Save it as UTF-8, or name its encoding", "cp1252, for one"),
        )


@dataclass(frozen=True)
class Upload:
    """A file held in memory."""

    name: str
    content: bytes = field(repr=False)
    options: Options | None = field(default=None, compare=False)
    """How to read this file, in place of the import's options."""


@runtime_checkable
class Frame(Protocol):
    """A pandas DataFrame, known without importing pandas."""

    columns: Any

    def to_csv(self, *arguments: Any, **options: Any) -> Any: ...


Source = str | os.PathLike[str] | Upload | Frame
"""A file, a folder, a link to a post, an upload, or a DataFrame."""


@contextmanager
def open_source(source: Path | Upload) -> Iterator[io.BufferedReader]:
    """The file's bytes, unpacked as they are read if it is compressed."""
    with _opened(source) as stream:
        start = stream.peek(6)
        unpack = next((own for mark, own in _UNPACKERS.items() if start.startswith(mark)), None)
        if unpack is None:
            yield stream
        else:
            yield io.BufferedReader(_Unpacked(unpack(stream), isinstance(source, Upload)))


def _opened(source: Path | Upload) -> io.BufferedReader:
    if isinstance(source, Upload):
        limits.DOCUMENT_BYTES.check(len(source.content))
        return io.BufferedReader(io.BytesIO(source.content))
    try:
        return source.open("rb")
    except OSError as error:
        raise InputError(f"The file cannot be opened: {error.strerror}. Check its path.") from error


class _Unpacked(io.RawIOBase):
    """A compressed stream whose damage, and whose size if it is `limited`, end in our errors."""

    def __init__(self, stream: io.BufferedIOBase, limited: bool) -> None:
        self._stream = stream
        self._limited = limited

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            count = self._stream.readinto1(buffer)
        except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
            raise InputError("The compressed file is damaged or cut off. Get it again.") from error
        if self._limited:
            limits.UNPACKED_BYTES.check(self._stream.tell())
        return count


def folder_names(folder: Path) -> Iterator[str]:
    """Every file below a folder, relative to it and with slashes. A linked folder is one file."""
    for inside, folders, files in os.walk(folder):
        prefix = "".join(f"{part}/" for part in Path(inside).relative_to(folder).parts)
        linked = [name for name in folders if os.path.islink(os.path.join(inside, name))]
        yield from (prefix + file for file in files + linked)


def is_hidden(name: str) -> bool:
    """Whether a file in a folder or zip is the system's, rather than the user's."""
    return any(part == "__MACOSX" or part.startswith(".") for part in name.split("/"))


def is_zip(stream: io.BufferedReader) -> bool:
    return stream.peek(4).startswith((b"PK\x03\x04", b"PK\x05\x06"))


def open_zip(stream: BinaryIO) -> zipfile.ZipFile:
    """Python never unpacks more than a member's stated size, so the stated sizes can be checked."""
    if not stream.seekable():
        content = stream.read(limits.DOCUMENT_BYTES.most + 1)
        limits.DOCUMENT_BYTES.check(len(content))
        stream = io.BytesIO(content)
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
