"""Users' text on its way to a terminal."""

import re

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """The text with a space for each control character but the newline."""
    return _CONTROL.sub(" ", text)


def escaped(text: str) -> str:
    """The text with those characters as JSON escapes them, so that a line of JSON loses nothing."""
    return _CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
