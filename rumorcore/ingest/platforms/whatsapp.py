"""WhatsApp's "Export chat", from Android or iOS. It does not say which message answers which."""

import re
from collections.abc import Iterator

from rumorcore.core import Attachment, Post
from rumorcore.ingest.report import NOTICES
from rumorcore.ingest.sources import Options
from rumorcore.ingest.thread_builder import ThreadBuilder
from rumorcore.ingest.values import ValueReader

# iOS puts this invisible mark before whatever the app wrote, and again before a line with media.
_MARK = "\u200e"
_ANY_SPACE = r"[^\S\n]"
_DATE = r"(?P<date>\d{1,4}[./-] ?\d{1,2}(?:[./-] ?\d{1,4})?)\.?"
_CLOCK = (
    r"(?P<before>[^\W\d]{1,4} ?)?(?P<clock>\d{1,2}[:.]\d\d(?:[:.]\d\d)?)"
    r"(?:\s?(?P<half>[^\W\d][^\d\n\],:-]{0,7}?))?"
)
# How a message starts: on iOS, copied from the web app, on Android, and on iOS until 2018.
_STARTS = [
    re.compile(rf"^(?P<marked>{_MARK})?\u200f?{start} ".replace(" ", _ANY_SPACE), re.MULTILINE)
    for start in (
        rf"\[{_DATE}[,،]? {_CLOCK}\]:?",
        rf"\[{_CLOCK}, {_DATE}\]",
        rf"{_DATE}[,،]? {_CLOCK} [-–]",
        rf"{_DATE},? {_CLOCK}:",
    )
]
_AUTHOR = re.compile(r'([^\n"“:]{1,80}):(?:\s|$)')
# A placeholder for the whole message, iOS's name for a file after a caption, or Android's before.
_MEDIA = re.compile(
    rf"\A{_MARK}?<[^<>\n]+>\Z|{_MARK}<[^<>\n]+\.\w+>\Z|"
    rf"\A{_MARK}?\S+\.(?:jpg|webp|mp4|opus) [(<][^\n)>]+[)>](?:\n|\Z)"
)
_EDITED = re.compile(rf" (?:{_MARK}<[^<>\n]+>|<This message was edited>)$")
# A chat opens with this notice, which only the mark, often lost in copying, tells from a message.
_ENCRYPTION = re.compile(
    "end-to-end|ende-zu-ende|extremo a extremo|ponta a ponta|bout en bout", re.I
)
_HALVES = dict.fromkeys(("am", "vorm", "ص", "上午", "早上", "凌晨", "午前", "오전"), "AM")
_HALVES |= dict.fromkeys(("pm", "nachm", "م", "下午", "晚上", "傍晚", "午後", "오후"), "PM")


def matches(text: str) -> bool:
    return any(_AUTHOR.match(body) for _, body in _messages(text.lstrip()))


def read_chat(name: str, text: str, options: Options) -> ThreadBuilder:
    """One thread, in which every message answers the first."""
    builder = ThreadBuilder("whatsapp", name=name)
    messages = list(_messages(text.lstrip()))
    builder.records = len(messages)
    values = ValueReader(options.date_order, (_moment(start) for start, _ in messages))
    number = 0
    for at, (start, body) in enumerate(messages):
        author = _AUTHOR.match(body)
        words = body[author.end() :] if author else ""
        is_by_app = words.startswith(_MARK) and not start["marked"]
        if not author or is_by_app or (at == 0 and _ENCRYPTION.search(words)):
            builder.set_aside[NOTICES] += 1
            continue
        number += 1
        caption, files = _MEDIA.subn("", words)
        is_media = bool(files) or words.startswith(_MARK)
        post = Post(
            id=str(number),
            parent="1" if number > 1 else None,
            text=""
            if is_media and not files
            else _EDITED.sub("", caption).replace(_MARK, "").strip(),
            user=author[1].strip("~ \u202f\u202a\u202c\u200e\u200f") or None,
            time=values.time(_moment(start), f"Message {number}"),
            attachments=[Attachment(kind="media")] if is_media else [],
        )
        builder.add(post)
    flat = "WhatsApp names no parents, so all messages hang from the first. Its times are local."
    builder.notes += [f"{name}: {note}" for note in (flat, *values.notes())]
    return builder


def _messages(text: str) -> Iterator[tuple[re.Match[str], str]]:
    # The first line's layout only, since a message can quote lines of another phone's chat.
    layout = next((start for start in _STARTS if start.match(text)), None)
    if layout is None:
        return
    starts = list(layout.finditer(text))
    ends = [start.start() for start in starts[1:]] + [len(text)]
    for start, end in zip(starts, ends, strict=True):
        yield start, text[start.end() : end].rstrip()


def _moment(start: re.Match[str]) -> str:
    half = re.sub(r"[\s.]", "", start["half"] or "").lower()
    half = _HALVES.get(half, half) or _HALVES.get((start["before"] or "").strip(), "")
    date = "".join(start["date"].split())
    return f"{date} {start['clock'].replace('.', ':')} {half}".strip()
