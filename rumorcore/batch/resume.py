"""A file of rows that a killed run can go on with."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from rumorcore.batch.streams import Item, readable
from rumorcore.predictor import Predictor
from rumorcore.readers import Failure
from rumorcore.schema.errors import InputError


@contextmanager
def resumable(path: Path, job: Any, overwrite: bool = False) -> Iterator[tuple[BinaryIO, int]]:
    """The file, open after its last whole line, and how many lines that is.

    Until the block ends well, a marker beside the file names the job that may go on with it.
    """
    marker = path.with_name(f"{path.name}.unfinished")
    fingerprint = hashlib.sha256(json.dumps(job, default=str).encode()).hexdigest()
    try:
        resuming = not overwrite and marker.exists() and marker.read_text("utf-8") == fingerprint
        if not (resuming or overwrite) and path.exists() and path.stat().st_size:
            whose = "another unfinished run's rows" if marker.exists() else "a finished file"
            raise InputError(f"{path} is {whose}. Choose another name, or give --overwrite.")
        file = path.open("a+b" if resuming else "w+b")
        marker.write_text(fingerprint, "utf-8")
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}.") from error
    with file:
        lines = size = file.seek(0)
        for line in file:
            if line.endswith(b"\n"):
                lines, size = lines + 1, size + len(line)
        file.truncate(file.seek(size))
        yield file, lines
    marker.unlink()


def after_rows(predictor: Predictor, items: Iterable[Item], rows: int) -> Iterator[Item]:
    """The items less those that gave the first rows. Failures give none, and are met again."""
    for item in items:
        if rows and not isinstance(item, Failure):
            item = readable(predictor, item)
            if not isinstance(item, Failure):
                rows -= 1
                continue
        yield item
