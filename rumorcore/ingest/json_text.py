"""JSON text to values: one document, or one value a line."""

import json
from typing import Any

from rumorcore.core import limits
from rumorcore.core.errors import InputError

# Reddit spends five levels of JSON on each level of replies.
_DEEPEST = 5 * limits.NESTING.most + 50


def parse(text: str) -> Any:
    try:
        return json.loads(text, strict=False)
    except RecursionError:
        return _parse_deep(text)
    except json.JSONDecodeError as error:
        rest = text[error.pos :].strip()
        cut_off = error.msg.startswith("Unterminated") or (
            len(rest) <= 5 and not rest.endswith(("}", "]"))
        )
        where = f"line {error.lineno}, " if "\n" in text.strip() else ""
        where += f"column {error.colno}"
        if cut_off:
            raise InputError(
                f"The JSON is cut off ({where}). Save or download the whole of it again."
            ) from error
        raise InputError(f"This is not valid JSON ({where}: {error.msg}). Correct it.") from error
    except ValueError as error:
        raise InputError("The JSON holds a number that is too long. Put it in quotes.") from error


def _parse_deep(text: str) -> Any:
    """The standard parser recurses, and gives up at about 500 nested replies."""
    import ijson

    builder, depth = ijson.ObjectBuilder(), 0
    try:
        for event, value in ijson.basic_parse(text.encode(errors="replace"), use_float=True):
            depth += event.startswith("start_") - event.startswith("end_")
            if depth > _DEEPEST:
                raise limits.NESTING.refusal()
            builder.event(event, value)
    except ijson.JSONError as error:
        raise InputError("This is not valid JSON, or it is cut off. Save it again.") from error
    return builder.value


def is_json_lines(lines: list[str]) -> bool:
    """A whole value with more after it or, if the first line is bad, whole records after it."""
    if len(lines) < 2 or lines[0].strip() in ("[", "{") or lines[0].rstrip().endswith(("[", "},")):
        return False
    for at, line in enumerate(lines):
        if not line.lstrip().startswith(("{", "[")):
            continue
        if len(line) > limits.DOCUMENT_BYTES.most:
            return at == 0
        try:
            value = parse(line)
        except InputError:
            continue
        # An inner line of one document can be a whole post, but it is indented.
        if at == 0 or (isinstance(value, dict) and len(value) > 1 and not line[0].isspace()):
            return True
    return False
