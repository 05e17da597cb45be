"""A chat from Facebook's or Instagram's "Download your information". It names no parents."""

from rumorcore.core import Attachment, Post
from rumorcore.core.identity import digest
from rumorcore.ingest.json_shapes import Json
from rumorcore.ingest.report import NOTICES
from rumorcore.ingest.thread_builder import ThreadBuilder

_MEDIA = ("photos", "videos", "audio_files", "files", "gifs", "sticker")


def matches(record: Json) -> bool:
    messages = record.get("messages")
    first = messages[0] if isinstance(messages, list) and messages else None
    is_message = isinstance(first, dict) and first.keys() >= {"sender_name", "timestamp_ms"}
    return is_message and "participants" in record


def collect(chat: Json, builder: ThreadBuilder) -> None:
    # A long chat comes in several files.
    builder.scope = chat.get("thread_path")
    for message in chat["messages"]:
        text, share = _decoded(message.get("content")), message.get("share") or {}
        attachments = [Attachment(kind="media") for key in _MEDIA if key in message]
        if share:
            words = _decoded(share.get("share_text"))
            attachments.append(Attachment(kind="link", text=words, url=share.get("link")))
        if not (text or attachments) or "call_duration" in message:
            builder.set_aside[NOTICES] += 1
            continue
        user, time = _decoded(message["sender_name"]), message["timestamp_ms"]
        name = digest(text, user, time)
        post = Post(id=name, text=text, user=user, time=time, attachments=attachments)
        builder.add(post, group="chat")


def _decoded(text: str | None) -> str:
    """Meta writes each byte of UTF-8 as a character of its own."""
    try:
        return (text or "").encode("latin-1").decode()
    except UnicodeError:
        return text or ""
