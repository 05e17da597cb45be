"""Telegram Desktop's JSON export, of one chat or of a whole account."""

from typing import Any

from rumorcore.core import Attachment, Post, User
from rumorcore.ingest.json_shapes import Json
from rumorcore.ingest.report import NOTICES
from rumorcore.ingest.thread_builder import ThreadBuilder

_OWN_KEYS = ("date_unixtime", "text_entities", "from_id", "actor_id")


def chats_in(record: Json) -> list[Any]:
    """The chats of a whole account's export."""
    sections = (record.get("chats"), record.get("left_chats"))
    lists = [section.get("list") for section in sections if isinstance(section, dict)]
    return [chat for chats in lists if isinstance(chats, list) for chat in chats]


def matches(record: Json) -> bool:
    """A chat, or one message taken out of it."""
    messages = record.get("messages")
    if not isinstance(messages, list):
        return _is_message(record) and not record.keys().isdisjoint(_OWN_KEYS)
    if not messages:
        return record.keys() >= {"id", "type"}
    return any(map(_is_message, messages))


def _is_message(record: Any) -> bool:
    if not isinstance(record, dict):
        return False
    return record.get("type") in ("message", "service") and record.keys() >= {"id", "date"}


def collect(chat: Json, builder: ThreadBuilder) -> None:
    chat = chat if "messages" in chat else {"messages": [chat]}
    if not chat["messages"]:
        return
    # Each chat numbers its own messages.
    builder.scope = str(chat.get("id") or builder.name)
    notices = {message["id"] for message in chat["messages"] if message["type"] != "message"}
    for message in chat["messages"]:
        if message["id"] in notices:
            builder.set_aside[NOTICES] += 1
            continue
        parent = message.get("reply_to_message_id")
        # In a forum, every message of a topic names the notice that opened it.
        if parent in notices or message.get("reply_to_peer_id"):
            parent = None
        about = None if parent else {"id": f"{chat.get('id', 'chat')}/{message['id']}"}
        builder.add(_post(message, parent, builder), about=about)
    if not all("date_unixtime" in own for own in chat["messages"] if own["id"] not in notices):
        builder.notes.append(f"{builder.name}: Its times are local, and were taken as UTC.")


def _post(message: Json, parent: Any, builder: ThreadBuilder) -> Post:
    written = message.get("text") or []
    parts = [
        {"text": part} if isinstance(part, str) else part
        for part in ([written] if isinstance(written, str) else written)
    ]
    poll = message.get("poll") or {}
    lines = ["".join(part["text"] for part in parts), poll.get("question")]
    lines += [answer["text"] for answer in poll.get("answers") or []]
    attachments = [Attachment(kind="link", url=part["href"]) for part in parts if "href" in part]
    if "photo" in message or "file" in message:
        attachments.append(Attachment(kind="media"))
    author = message.get("from_id") or message.get("from")
    return Post(
        id=message["id"],
        parent=parent,
        text="\n".join(filter(None, lines)),
        user=builder.add_user(User(id=author, name=message.get("from"))) if author else None,
        time=message.get("date_unixtime") or message.get("date"),
        attachments=attachments,
    )
