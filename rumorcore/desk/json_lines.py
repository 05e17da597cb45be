"""A whole desk as JSON Lines: a case or a collection a line."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from typing import BinaryIO

from rumorcore.core import Cascade, Claim, limits
from rumorcore.core.errors import InputError
from rumorcore.desk.items import Collection, Item
from rumorcore.desk.store import Desk

_COLLECTION_START = re.compile(rb'\W*"version": ?\d+, ?"(?:name|cases)"')


def export_lines(desk: Desk) -> Iterator[str]:
    for item in desk:
        yield f"{item.to_json()}\n"


def parse_lines(file: BinaryIO) -> Iterator[tuple[int, Item]]:
    """Each item with its line's number. The first bad line raises `InputError`."""
    for number in count(1):
        try:
            if not (line := _next_line(file)):
                return
            if line.strip():
                yield number, _item(line)
        except InputError as error:
            raise type(error)(f"Line {number:,}: {error} Nothing was imported.") from error


def _next_line(file: BinaryIO) -> bytes:
    """A collection holds many files' cases, so its line may be longer than a case's."""
    line = file.readline(limits.DOCUMENT_BYTES.most + 1)
    limit = limits.COLLECTION_BYTES if _COLLECTION_START.match(line) else limits.DOCUMENT_BYTES
    if not line.endswith(b"\n"):
        line += file.readline(limit.most + 1 - len(line))
    limit.check(len(line.removesuffix(b"\n")))
    return line


def _item(line: bytes) -> Item:
    with suppress(ValueError, TypeError, RecursionError):
        match json.loads(line):
            case {"posts": _} | {"claim": _} as fields:
                limits.DOCUMENT_BYTES.check(len(line.removesuffix(b"\n")))
                return (Cascade if "posts" in fields else Claim)(**fields)
            case {"version": _, "name": _} | {"version": _, "cases": _} as fields:
                return Collection(**fields)
    raise InputError("It is not a case as a desk exports it. Open other files one by one.")
