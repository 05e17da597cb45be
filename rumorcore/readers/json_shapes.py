"""What can be told about a JSON record from its keys alone."""

import re
from typing import Any

from rumorcore.readers.tables.columns import field_named, rank_of

Json = dict[str, Any]

_REPLY_KEY = re.compile(r"repl(?:y|ies)|comment|child|answer|response", re.IGNORECASE)
_NEVER_REPLIES = ("evidence", "users", "posts", "childPosts", "carousel_media")
_ID_LIKE = re.compile(r"[\w:/.-]*\d[\w:/.-]*")


def fields_of(record: Json) -> Json:
    """The record's single values, under the fields that their keys are usual names for."""
    named = [key for key in record if field_named(key) and not isinstance(record[key], list)]
    return {field_named(key): record[key] for key in sorted(named, key=rank_of)[::-1]}


def has_text(value: Any) -> bool:
    return isinstance(value, dict) and any(
        isinstance(own, str) and field_named(key) == "text" for key, own in value.items()
    )


def keyed_records(value: Json) -> list[Json]:
    """The records in an object of columns, as pandas writes it, or in one of records by id."""
    inner = list(value.values())
    if not inner or not all(isinstance(own, dict) for own in inner):
        return []
    if all(map(_ID_LIKE.fullmatch, value)) and all(map(has_text, inner)):
        return [own if "id" in fields_of(own) else {"id": key} | own for key, own in value.items()]
    rows = inner[0].keys()
    if all(map(str.isdigit, rows)) and all(own.keys() == rows for own in inner):
        columns = [{name: column[row] for name, column in value.items()} for row in rows]
        return columns if len(inner) > 1 or has_text(next(iter(columns), None)) else []
    return []


def names_replies(key: str) -> bool:
    return bool(_REPLY_KEY.search(key))


def reply_lists(record: Json) -> dict[str, list[Any]]:
    """The lists that hold replies: by their names, or by having the same keys as the record."""
    return {
        key: value
        for key, value in record.items()
        if isinstance(value, list) and value and _holds_replies(record, key, value[0])
    }


def _holds_replies(record: Json, key: str, first: Any) -> bool:
    if isinstance(first, str):
        return key.casefold() in ("replies", "comments") and not _ID_LIKE.fullmatch(first)
    if not isinstance(first, dict) or key in _NEVER_REPLIES:
        return False
    if names_replies(key):
        return has_text(first) or len(first.keys() & record.keys()) > 1 or key.isalpha()
    own = {name for name, value in first.items() if not isinstance(value, list)}
    return len(own) > 1 and own <= record.keys() and has_text(first)
