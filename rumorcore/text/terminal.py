"""Users' text on its way to a terminal."""

import re

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """The text with a space for each control character but the newline."""
    return _CONTROL.sub(" ", text)
