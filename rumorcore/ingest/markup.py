"""The little HTML that platforms leave in a post's text."""

import html
import re

_ENTITY = re.compile(r"&(?:\w{2,8}|#\d{1,7}|#x[0-9a-f]{1,6});", re.IGNORECASE)
_LINE_BREAK = re.compile(r"<br ?/?>")
_INLINE_TAG = re.compile(r"</?(?:b|i|s|del|a)>|<a href=[^<>]*>")


def unescape(text: str) -> str:
    """Only whole entities, since `html.unescape` alone turns a link's `&region=` into `®ion=`."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def from_youtube(text: str) -> str:
    """A comment as YouTube displays it. The same field can hold plain text, which stays whole."""
    return unescape(_INLINE_TAG.sub("", _LINE_BREAK.sub("\n", text)))
