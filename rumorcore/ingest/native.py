"""Our own cascade and claim formats."""

from typing import Any

from pydantic import ValidationError

from rumorcore.core import Cascade, Case, Claim, Post
from rumorcore.core.errors import InputError
from rumorcore.ingest.json_shapes import Json, reply_lists
from rumorcore.ingest.sources import Options
from rumorcore.ingest.values import Values


def matches(record: Json) -> bool:
    """Other tools also list their records under `posts`, with other keys or more lists."""
    posts = record.get("posts")
    if "version" in record and (posts is not None or "claim" in record):
        return True
    if not isinstance(posts, list):
        return "claim" in record
    given = [post for post in posts if isinstance(post, dict)]
    if any(reply_lists(part) for part in (record, *given)):
        return False
    first = given[0] if given else {}
    return first.keys() >= {"id", "text"} or first.keys() <= Post.model_fields.keys()


def convert(record: Json, options: Options) -> Case:
    return cascade_of(record, options) if "posts" in record else Claim.model_validate(record)


def cascade_of(record: Json, options: Options) -> Cascade:
    """A time or count that cannot be read costs that value only, and leaves a note."""
    try:
        return Cascade.model_validate(record)
    except (ValidationError, InputError):
        posts, users = record["posts"], record.get("users") or []
        if not all(isinstance(own, list) for own in (posts, users)):
            raise
        if not all(isinstance(part, dict) for part in (*posts, *users)):
            raise
    dates = [post.get("time") for post in posts] + [user.get("created") for user in users]
    values = Values(options.date_order, dates)
    posts = [own | {"time": values.time(own.get("time"), f"Post {own.get('id')}")} for own in posts]
    users = [values.profile(own, f"User {own.get('id')}") for own in users]
    cascade = Cascade.model_validate(record | {"posts": posts, "users": users})
    cascade.notes.extend(values.notes())
    return cascade


def json_schema() -> dict[str, Any]:
    """The JSON Schema of one item, as rumorcore writes it."""
    from pydantic import TypeAdapter

    schema = TypeAdapter(Case).json_schema()
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}
