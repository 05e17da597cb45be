"""An email's own words and its attachments."""

import email
import email.policy
from collections.abc import Iterator
from typing import Any, NamedTuple

import regex

from rumorcore.core import limits
from rumorcore.core.errors import InputError
from rumorcore.ingest.articles.html_tree import plain_text
from rumorcore.ingest.sources import Upload

_QUOTE_MARKS = regex.compile(r"^(?:> ?)+", regex.MULTILINE)
_RULE = r"(?:[-_]{2,}.*|.{0,40}:)\n+"
# "From: Ann <ann@mail.example>" and the fields below it, in any language.
_FORWARDING = regex.compile(
    rf"^(?:{_RULE})?\*?[\p{{L}} ]{{1,12}}:.{{0,200}}@.*\n(?:\*?[\p{{L}} -]{{1,14}}:.*\n){{2,}}"
    r"|^.{0,150}<\S{1,80}@\S{1,80}>.{0,20}\n?.{0,12}:\n",
    regex.MULTILINE,
)
_SIGNATURE = regex.compile(r"^-- \n(?:.+\n?){0,8}|^Sent from my \w+.{0,20}$", regex.MULTILINE)
_FORWARDED_SUBJECT = regex.compile(r"^(?:\s*(?:fwd?|re|rv|tr|wg|aw|enc)\s?:\s*)+", regex.I)
_SMALLEST_INLINE_BYTES = 10_000


class Mail(NamedTuple):
    subject: str
    text: str
    """With that of the emails forwarded inside it, less their address blocks and signatures."""
    date: str | None
    attachments: list[Upload]


def read_mail(content: bytes) -> Mail:
    try:
        message: Any = email.message_from_bytes(content, policy=email.policy.default)
        parts = list(_parts(message))
        sent = message["Date"] and message["Date"].datetime
        subject = _FORWARDED_SUBJECT.sub("", str(message["Subject"] or "")).strip()
    except InputError:
        raise
    except Exception as error:  # the parser raises many kinds on broken headers and deep nesting
        raise InputError("The email is damaged. Save it again.") from error
    attachments = [part for part in parts if isinstance(part, Upload)]
    limits.ATTACHMENTS.check(len(attachments))
    text = "\n\n".join(part for part in parts if isinstance(part, str) and part)
    return Mail(subject, text, sent.date().isoformat() if sent else None, attachments)


def _parts(part: Any) -> Iterator[str | Upload]:
    kind = part.get_content_type()
    if kind == "multipart/alternative":
        texts = [own for own in part.walk() if own.get_content_type().startswith("text/")]
        yield next(filter(None, map(_text, texts)), "")  # the plainest one that is not empty
        others = (own for own in part.walk() if own.get_content_maintype() == "image")
        yield from (found for own in others for found in _parts(own))
    elif part.is_multipart():
        for inner in part.get_payload():
            yield from _parts(inner)
    elif kind in ("text/plain", "text/html") and not part.get_filename():
        yield _text(part)
    elif "signature" not in kind and (content := part.get_payload(decode=True)):
        is_logo = part["Content-ID"] and len(content) < _SMALLEST_INLINE_BYTES
        if part.is_attachment() or not is_logo:
            yield Upload(part.get_filename() or kind.replace("/", "."), content)


def _text(part: Any) -> str:
    from bs4 import UnicodeDammit

    stated = [part.get_content_charset() or "utf-8", "utf-8", "cp1252"]
    text = UnicodeDammit(part.get_payload(decode=True) or b"", stated).unicode_markup or ""
    if part.get_content_subtype() == "html":
        text = plain_text(text)
    limits.PASSAGE_CHARACTERS.check(len(text))
    text = _QUOTE_MARKS.sub("", text.replace("\r\n", "\n"))
    text = _FORWARDING.sub("", _SIGNATURE.sub("", f"{text}\n"))
    if part.get_param("format") == "flowed":
        text = text.replace(" \n", " ")
    return regex.sub(r"\n{3,}", "\n\n", text).strip()
