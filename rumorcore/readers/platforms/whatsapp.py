"""WhatsApp's "Export chat", from Android or iOS. It does not say which message answers which."""

import re
from collections.abc import Iterator

from rumorcore.readers.report import NOTICES
from rumorcore.readers.sources import Options
from rumorcore.readers.thread_builder import ThreadBuilder
from rumorcore.readers.values import ValueReader
from rumorcore.schema import Attachment, Post

# iOS puts this invisible mark before whatever the app wrote, and again before a line with media.
_MARK = "\u200e"
_START = re.compile(
    rf"^(?P<marked>{_MARK})?\u200f?(?P<bracket>\[)?"
    r"(?P<date>\d{1,4}[./-] ?\d{1,2}[./-] ?\d{1,4})\.?[,،]? (?:[^\W\d]{1,4} )?"
    r"(?P<clock>\d{1,2}[:.]\d\d(?:[:.]\d\d)?)\s?(?P<half>[^\W\d][^\d\n\]-]{0,7}?)?"
    r"(?(bracket)\]:?| [-–]) ",
    re.MULTILINE,
)
_AUTHOR = re.compile(r'([^\n"“:]{1,80}):(?: |\n|$)')
_MEDIA = re.compile(rf"{_MARK}?<[^<>\n]+>")
_HALVES = {"am": "AM", "pm": "PM", "vorm": "AM", "nachm": "PM", "ص": "AM", "م": "PM", "": ""}


def matches(text: str) -> bool:
    return bool(_START.match(text.lstrip()))


def read_chat(name: str, text: str, options: Options) -> ThreadBuilder:
    """One thread, in which every message answers the first."""
    builder = ThreadBuilder("whatsapp", name=name)
    messages = list(_messages(text.lstrip()))
    builder.records = len(messages)
    values = ValueReader(options.date_order, (_moment(start) for start, _ in messages))
    number = 0
    for start, body in messages:
        author = _AUTHOR.match(body)
        words = body[author.end() :] if author else ""
        if not author or (words.startswith(_MARK) and not start["marked"]):
            builder.set_aside[NOTICES] += 1
            continue
        number += 1
        is_media = bool(_MEDIA.fullmatch(words)) or words.startswith(_MARK)
        post = Post(
            id=str(number),
            parent="1" if number > 1 else None,
            text="" if is_media else words.replace(_MARK, ""),
            user=author[1].strip("~ \u202f\u202a\u202c\u200e\u200f") or None,
            time=values.time(_moment(start), f"Message {number}"),
            attachments=[Attachment(kind="media")] if is_media else [],
        )
        builder.add(post)
    flat = "WhatsApp names no parents, so all messages hang from the first. Its times are local."
    builder.notes += [f"{name}: {note}" for note in (flat, *values.notes())]
    return builder


def _messages(text: str) -> Iterator[tuple[re.Match[str], str]]:
    starts = list(_START.finditer(text))
    # A message can quote lines of another phone's chat, which are written another way.
    starts = [start for start in starts if start["bracket"] == starts[0]["bracket"]]
    ends = [start.start() for start in starts[1:]] + [len(text)]
    for start, end in zip(starts, ends, strict=True):
        yield start, text[start.end() : end].rstrip()


def _moment(start: re.Match[str]) -> str:
    half = re.sub(r"[\s.]", "", start["half"] or "").lower()
    date = start["date"].replace(" ", "")
    return f"{date} {start['clock'].replace('.', ':')} {_HALVES.get(half, half)}".strip()
