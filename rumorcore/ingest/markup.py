"""The HTML that platforms leave in a post's text."""

import html
import re
from collections.abc import Iterable

_ENTITY = re.compile(r"&(?:\w{2,8}|#\d{1,7}|#x[0-9a-f]{1,6});", re.IGNORECASE)
_LINE_BREAK = re.compile(r"<br ?/?>\n?")
_INLINE_TAG = re.compile(r"</?(?:[abips]|del|em|strong|span|wbr)>|<(?:a|span) \w+=[^<>]*>")


def unescape(text: str) -> str:
    """Only whole entities, since `html.unescape` alone turns a link's `&region=` into `®ion=`."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def from_html(text: str) -> str:
    """A comment as a page displays it. The same field can hold plain text, which stays whole."""
    text = _LINE_BREAK.sub("\n", text.removeprefix("<p>").replace("<p>", "\n\n"))
    return unescape(_INLINE_TAG.sub("", text))


def are_html(texts: Iterable[str]) -> bool:
    """Whether several have escapes or breaks, and none has an ampersand as people type it."""
    signs = 0
    for text in texts:
        if "&" in text or "<" in text:
            bare, escapes = _ENTITY.subn("", text)
            if "&" in bare:
                return False
            signs += bool(escapes or "<p>" in text or _LINE_BREAK.search(text))
    return signs > 1
