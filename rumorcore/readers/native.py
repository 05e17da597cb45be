"""Our own cascade and claim formats."""

from typing import Any

from rumorcore.schema import Cascade, Case, Claim


def matches(record: dict[str, Any]) -> bool:
    return "posts" in record or "claim" in record


def convert(record: dict[str, Any]) -> Case:
    return Cascade.model_validate(record) if "posts" in record else Claim.model_validate(record)


def json_schema() -> dict[str, Any]:
    """The JSON Schema of one item, as rumorcore writes it."""
    from pydantic import TypeAdapter

    schema = TypeAdapter(Case).json_schema()
    del schema["$defs"]["Cascade"]["properties"]["notes"]
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}
