"""Turns what goes wrong with a record into one message that names the field."""

from collections.abc import Iterator
from contextlib import contextmanager

from pydantic import ValidationError

from rumorcore.core.errors import InputError


def describe(error: ValidationError) -> str:
    first = error.errors(include_url=False)[0]
    field = "".join(f"[{p}]" if isinstance(p, int) else f".{p}" for p in first["loc"]).lstrip(".")
    if first["type"] == "missing":
        return f"'{field}' is missing. Add it."
    if first["type"] == "extra_forbidden":
        return f"'{field}' is an unknown key."
    return f"'{field}' is not valid: {first['msg']}." if field else f"{first['msg']}."


@contextmanager
def shaped_as(format_name: str) -> Iterator[None]:
    """Parsers index into other people's JSON freely; this is where a wrong shape is caught."""
    try:
        yield
    except ValidationError as error:
        raise InputError(describe(error)) from error
    except KeyError as error:
        raise InputError(
            f"This looks like {format_name}, but the field {error} is missing. Export it again."
        ) from error
    except (TypeError, AttributeError, IndexError, ValueError, OverflowError) as error:
        raise InputError(
            f"This looks like {format_name}, but a field holds the wrong kind of value ({error}). "
            "Export it again."
        ) from error
