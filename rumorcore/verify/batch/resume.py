"""A file of rows that appears whole, and that a killed run can go on with."""

import glob
import hashlib
import json
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from rumorcore.core.errors import OutputError
from rumorcore.core.outputs import (
    check_replaceable,
    files_in,
    is_stream,
    locked,
    move_into_place,
    write_errors,
)
from rumorcore.ingest import Failure
from rumorcore.verify.batch.streams import Item, readable
from rumorcore.verify.predictor import Predictor

_KEY_LENGTH = 12


class RowFile:
    """Rows so far, one a line."""

    def __init__(self, file: BinaryIO, path: Path, lines: int) -> None:
        self.path = path
        self.lines = lines
        self._file = file

    def write(self, lines: str) -> None:
        content = lines.encode()
        with write_errors(self.path):
            while content:  # a disk that is filling takes only a part
                content = content[self._file.write(content) :]
        self.lines += lines.count("\n")


@contextmanager
def resumable(
    path: Path, sources: Iterable[str], job: Any, overwrite: bool = False
) -> Iterator[RowFile]:
    """Rows go to PATH.KEY.partial, which becomes `path` if the block ends well.

    `job` is all but `sources` that decides the rows, as JSON. Only the same job, on sources with
    the same content, goes on with that file.
    """
    if is_stream(path):
        with _opened(path, "wb") as stream:
            yield RowFile(stream, path, 0)
        return
    job = [job, *map(_content_of, sources)]
    key = hashlib.sha256(json.dumps(job, default=str).encode()).hexdigest()[:_KEY_LENGTH]
    real = path.resolve()
    partial = real.with_name(f"{real.name}.{key}.partial")
    with locked(path):
        with write_errors(path):
            _clear_the_way(path, partial, overwrite)
            lines = _keep_whole_lines(partial)
        rows = None
        try:
            with _opened(partial, "ab") as file:
                rows = RowFile(file, partial, lines)
                yield rows
        finally:
            if not (rows and rows.lines) and not lines:
                partial.unlink(missing_ok=True)
        if rows.lines:
            check_replaceable(path, overwrite)  # it may have appeared during the work
            with write_errors(path):
                move_into_place(partial, path)


def _content_of(source: str) -> Any:
    """Digests of a file, or of the files in a folder.

    A link or a pipe may give other posts the next time, so its value never repeats.
    """
    path = Path(source)
    if path.is_dir():
        return [[file.relative_to(path), _file_digest(file)] for file in files_in(path)]
    if is_stream(path) or "://" in source:
        return secrets.token_hex()
    return _file_digest(path)


def after_rows(predictor: Predictor, items: Iterable[Item], rows: int) -> Iterator[Item]:
    """The items less those that gave the first rows. Failures give none, and are met again."""
    for item in items:
        if rows and not isinstance(item, Failure):
            item = readable(predictor, item)
            if not isinstance(item, Failure):
                rows -= 1
                continue
        yield item


def _clear_the_way(path: Path, partial: Path, overwrite: bool) -> None:
    pattern = f"{glob.escape(path.resolve().name)}.{'[0-9a-f]' * _KEY_LENGTH}.partial"
    others = [file for file in partial.parent.glob(pattern) if file != partial]
    check_replaceable(path, overwrite)
    if not overwrite and others:
        raise OutputError(
            f"{others[0]} holds the rows of an unfinished run with other models or options, or "
            "with inputs that have changed since. Give --overwrite to start again."
        )
    for file in others:
        file.unlink()


def _keep_whole_lines(partial: Path) -> int:
    """Drop a last line that was cut, and count the rest."""
    lines = size = 0
    with partial.open("a+b") as file:
        file.seek(0)
        for line in file:
            if line.endswith(b"\n"):
                lines, size = lines + 1, size + len(line)
        file.truncate(size)
    return lines


def _opened(path: Path, mode: str) -> Any:
    """Unbuffered, so that a kill loses no finished row and closing cannot fail."""
    with write_errors(path):
        return path.open(mode, buffering=0)


def _file_digest(path: Path) -> str | None:
    """None for what cannot be read, which the reader then names."""
    try:
        if path.is_file():
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        pass
    return None
