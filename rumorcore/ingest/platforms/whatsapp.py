"""WhatsApp's "Export chat", from Android or iOS. It does not say which message answers which."""

import re
from collections import Counter
from collections.abc import Iterator

from rumorcore.core import Attachment, Post
from rumorcore.core.identity import digest
from rumorcore.ingest.day_periods import bare_period, hours_by_period
from rumorcore.ingest.report import NOTICES
from rumorcore.ingest.sources import Options
from rumorcore.ingest.thread_builder import ThreadBuilder
from rumorcore.ingest.values import Values

# iOS puts this invisible mark before whatever the app wrote, and again before a line with media.
_MARK = "\u200e"
# Phones set to right-to-left languages put marks of direction inside a stamp.
_DIRECTION = re.compile(
    r"[\u200f\u061c\u202a-\u202e\u2066-\u2069]|(?<![:\n]\s)\u200e(?=[\d/.,،\s])"
)
_AT = ("à", "às", "alle", "om", "um", "kl", "klo", "alas", "at", "pukul", "ч", "в")
_ANY_SPACE = r"[^\S\n]"
_DATE = r"(?P<date>\d{1,4}[./-] ?\d{1,2}(?:[./-] ?\d{1,4})?)\.?(?: г\.)?"
_CLOCK = (
    r"(?P<before>(?:[^\s\d,\]]{1,12} ?){1,2}?)?(?P<clock>\d{1,2}[:.]\d\d(?:[:.]\d\d)?)"
    r"(?:\s?(?P<half>[^\W\d][^\d\n\],:-]{0,19}?))?"
)
# How a message starts: on iOS, copied from the web app, on Android, and on iOS until 2018.
_STARTS = [
    re.compile(rf"^(?P<marked>{_MARK})?{start} ".replace(" ", _ANY_SPACE), re.MULTILINE)
    for start in (
        rf"\[{_DATE}[,،]? {_CLOCK}\]:?",
        rf"\[{_CLOCK}, {_DATE}\]",
        rf"{_DATE}[,،]? {_CLOCK} [-–]",
        rf"{_DATE},? {_CLOCK}:",
    )
]
_NO_START = re.compile(r"(?!)")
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
_LINES_ABOVE = 10


def matches(text: str, with_title: bool = False) -> bool:
    """Whether it starts as a chat does or, `with_title`, has messages after a few other lines."""
    start = _plain(text.lstrip()[:20_000])
    authored = [stamp for stamp, body in _messages(start) if _AUTHOR.match(body)]
    if authored and _layout(start).match(start):
        return True
    return with_title and len(authored) > 1 and not start[: authored[0].start()].count("\n ")


def read_chat(name: str, text: str, options: Options) -> ThreadBuilder:
    """One thread, in which every message answers the first."""
    builder, text = ThreadBuilder("whatsapp", name=name), _plain(text.lstrip())
    messages = list(_messages(text))
    builder.records = len(messages)
    hours = hours_by_period({_period(stamp) for stamp, _ in messages} - {""})
    moments = [_moment(stamp, hours) for stamp, _ in messages]
    values = Values(options.date_order, moments)
    turns: Counter[object] = Counter()
    source = None
    for at, (stamp, body) in enumerate(messages):
        author = _AUTHOR.match(body)
        words = body[author.end() :] if author else ""
        is_by_app = words.startswith(_MARK) and not stamp["marked"]
        if not author or is_by_app or (at == 0 and _ENCRYPTION.search(words)):
            builder.set_aside[NOTICES] += 1
            continue
        caption, files = _MEDIA.subn("", words)
        is_media = bool(files) or words.startswith(_MARK)
        caption = "" if is_media and not files else _EDITED.sub("", caption)
        caption, user = caption.replace(_MARK, "").strip(), author[1].strip(f"~ \u202f{_MARK}")
        time = values.time(moments[at], f"Message {at + 1}")
        # A thread sorts posts of the same time by id, so the id starts with its turn in the minute.
        turns[time] += 1
        post = Post(
            id=f"{turns[time]:05}-{digest(caption, user, time)}",
            parent=source,
            text=caption,
            user=user or None,
            time=time,
            attachments=[Attachment(kind="media")] if is_media else [],
        )
        builder.add(post)
        source = source or post.id
    notes = ["WhatsApp names no parents, so all messages hang from the first. Its times are local."]
    if above := text[: messages[0][0].start()].strip():
        notes.append(f"Skipped the text above the first message: '{above[:80]}'.")
    builder.notes += [f"{name}: {note}" for note in (*notes, *values.notes())]
    return builder


def _plain(text: str) -> str:
    return _DIRECTION.sub("", text)


def _layout(text: str) -> re.Pattern[str]:
    """That of the first stamp, since a message can quote lines of another phone's chat."""
    lines = text.split("\n", _LINES_ABOVE)[:_LINES_ABOVE]
    return next((own for line in lines for own in _STARTS if own.match(line)), _NO_START)


def _messages(text: str) -> Iterator[tuple[re.Match[str], str]]:
    stamps = list(_layout(text).finditer(text))
    ends = [stamp.start() for stamp in stamps[1:]] + [len(text)]
    for stamp, end in zip(stamps, ends, strict=False):
        yield stamp, text[stamp.end() : end].rstrip()


def _period(stamp: re.Match[str]) -> str:
    """The words that name the part of the day. Those before the clock may only mean "at"."""
    before = bare_period(stamp["before"] or "")
    return bare_period(stamp["half"] or "") or ("" if before in _AT else before)


def _moment(stamp: re.Match[str], hours: dict[str, set[int]]) -> str:
    """The date and a 24-hour time. A part of the day that is unknown stays, and is no date."""
    date = re.sub(r"\d+", lambda number: str(int(number[0])), "".join(stamp["date"].split()))
    hour, *rest = map(int, re.split(r"[:.]", stamp["clock"]))
    period = _period(stamp)
    fitting = {hour % 12, hour % 12 + 12} & hours.get(period, set())
    if len(fitting) == 1 or hour > 12:
        hour, period = hour if hour > 12 else fitting.pop(), ""
    clock = ":".join(f"{number:02}" for number in (hour, *rest))
    return f"{date} {clock} {period}".strip()
