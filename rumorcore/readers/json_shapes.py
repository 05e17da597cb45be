"""What can be told about a JSON record from its keys alone."""

import re
from typing import Any

from rumorcore.readers.tables.columns import field_named

Json = dict[str, Any]

_REPLY_KEY = re.compile(r"repl(?:y|ies)|comment|child|answer|response", re.IGNORECASE)
_ID_LIKE = re.compile(r"[\w:/.-]*\d[\w:/.-]*")


def fields_of(record: Json) -> Json:
    """The record's single values, under the fields that their keys are usual names for."""
    return {
        field: value
        for key, value in reversed(record.items())
        if not isinstance(value, list) and (field := field_named(key))
    }


def has_text(value: Any) -> bool:
    return isinstance(value, dict) and any(
        isinstance(own, str) and field_named(key) == "text" for key, own in value.items()
    )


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
    if not isinstance(first, dict) or key in ("evidence", "users", "posts"):
        return False
    if _REPLY_KEY.search(key):
        return has_text(first) or len(first.keys() & record.keys()) > 1 or key.isalpha()
    own = {name for name, value in first.items() if not isinstance(value, list)}
    return len(own) > 1 and own <= record.keys() and has_text(first)
