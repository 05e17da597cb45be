"""What can be told about a JSON record from its keys alone."""

import re
from typing import Any

from rumorcore.ingest.permalinks import parse_permalink
from rumorcore.ingest.tables.columns import POSTS

Json = dict[str, Any]

_REPLY_KEY = re.compile(r"repl(?:y|ies)|comment|child|answer|response", re.IGNORECASE)
_NEVER_REPLIES = ("evidence", "users", "posts", "childPosts", "carousel_media")
_ID_LIKE = re.compile(r"[\w:/.-]*\d[\w:/.-]*")
_VIDEO_CODE = re.compile(r"(?=.*[a-z])(?=.+[A-Z].*[A-Z])[\w-]{11}")


def fields_of(record: Json) -> Json:
    """The record's single values, under the fields that their keys are usual names for."""
    named = [key for key in record if POSTS.field_named(key) and not isinstance(record[key], list)]
    return {POSTS.field_named(key): record[key] for key in sorted(named, key=POSTS.rank_of)[::-1]}


def has_text(value: Any) -> bool:
    return isinstance(value, dict) and any(
        isinstance(own, str) and POSTS.field_named(key) == "text" for key, own in value.items()
    )


def keyed_records(value: Json) -> list[Json]:
    """The records in an object of columns, as pandas writes it, or in one of records by id."""
    inner = list(value.values())
    are_ids = 2 * sum(bool(_ID_LIKE.fullmatch(key)) for key in value) > len(value)
    if are_ids and all(isinstance(own, str) and " " in own for own in inner):
        return [{"id": key, "text": text} for key, text in value.items()]
    if not inner or not all(isinstance(own, dict) for own in inner):
        return []
    if are_ids or (inner[2:] and all(map(has_text, inner))):
        return [own if "id" in fields_of(own) else {"id": key} | own for key, own in value.items()]
    rows = inner[0].keys()
    if all(map(str.isdigit, rows)) and all(own.keys() == rows for own in inner):
        columns = [{name: column[row] for name, column in value.items()} for row in rows]
        return columns if len(inner) > 1 or has_text(next(iter(columns), None)) else []
    return []


def grouped_records(value: Json) -> list[Json]:
    """The records in an object of lists, each with its list's key in a column.

    A key may be a post that they comment on, or only a search term, a day or an account.
    """
    if any(map(names_replies, value)) or not all(isinstance(own, list) for own in value.values()):
        return []
    post_keys = [key for key in value if parse_permalink(key) or _VIDEO_CODE.fullmatch(key)]
    are_posts = 2 * len(post_keys) > len(value)
    rows = [
        (key, {"text": own} if are_posts and isinstance(own, str) else own)
        for key, records in value.items()
        for own in records
    ]
    if not (are_posts or len(value) > 1) or not all(isinstance(own, dict) for _, own in rows):
        return []
    if not {key for key, _ in rows} <= {key for key, own in rows if has_text(own)}:
        return []  # one of the lists holds something else, such as accounts
    return [{"link_id" if are_posts else "listed_under": key} | own for key, own in rows]


def names_replies(key: str) -> bool:
    return bool(_REPLY_KEY.search(key))


def reply_lists(record: Json) -> dict[str, list[Any]]:
    """The lists that hold replies: by their names, or by having the same keys as the record."""
    lists = {}
    for key, value in record.items():
        if isinstance(value, dict) and names_replies(key):
            value = keyed_records(value)
        if isinstance(value, list) and any(_holds_replies(record, key, own) for own in value[:3]):
            lists[key] = value
    return lists


def _holds_replies(record: Json, key: str, first: Any) -> bool:
    if isinstance(first, str):
        return key.casefold() in ("replies", "comments") and not _ID_LIKE.fullmatch(first)
    if not isinstance(first, dict) or key in _NEVER_REPLIES:
        return False
    if names_replies(key):
        # A list of references to replies has no words in it.
        texts = [own for own in first.values() if isinstance(own, str) and " " in own]
        has_words = bool(texts) or any(isinstance(own, dict) for own in first.values())
        is_like_record = len(first.keys() & record.keys()) > 1
        return has_text(first) or (has_words and (is_like_record or key.isalpha()))
    own = {name for name, value in first.items() if not isinstance(value, list)}
    return len(own) > 1 and own <= record.keys() and has_text(first)
