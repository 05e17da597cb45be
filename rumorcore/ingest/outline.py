"""A pasted thread: one post a line, indented under its parent."""

import re
from http import HTTPStatus

from rumorcore.core import Cascade, Post, limits
from rumorcore.core.errors import InputError

_LINE = re.compile(r"(?P<indent>[\s>]*)(?:[-*•]\s+)?(?:@(?P<user>[\w.@-]+):\s+)?(?P<text>.*)")
_SIGN = re.compile(r"^(?:[ \t>]+\S|[-*•] |@[\w.@-]+: )", re.MULTILINE)
# A line that starts with a time, or that has a date and a time near its start.
_STAMPED = re.compile(
    r"^(?:\W{0,3}\d{1,2}:\d\d|\S.{0,60}?\d[/.\-年 ]\W?\w{1,9}[/.\-月 ]\W?\d.{0,16}?\d[:.h]\d\d)",
    re.MULTILINE,
)
_SERVER_ERRORS = {status.phrase.casefold() for status in HTTPStatus if status >= 400}


def has_outline_signs(text: str) -> bool:
    """Whether any line is indented, has a bullet, or names its author."""
    return bool(_SIGN.search(text.strip()))


def read_outline(text: str) -> Cascade:
    """A line that is not indented under any other answers the first."""
    first, _, rest = text.strip().partition("\n")
    is_error = re.sub(r"^(?:http\S*|error)?[\W\d]*|\W+$", "", first.casefold()) in _SERVER_ERRORS
    if is_error or not (rest or has_outline_signs(text)):
        raise InputError(
            f"This does not look like a thread: it {'starts' if rest else 'only says'} "
            f"'{first[:60]}'. Write one post a line, with each reply indented under its parent."
        )
    if len(stamps := _STAMPED.findall(text)) > 1 and not first.startswith("@"):
        raise InputError(
            f"This looks like a chat, but not one that rumorcore knows: a line starts "
            f"'{stamps[-1]}'. Export it as JSON or as a table, or write one post a line without "
            "its time."
        )
    posts: list[Post] = []
    above: list[tuple[int, str]] = []
    for line in text.split("\n"):
        parts = _LINE.match(line.expandtabs(4))
        if not parts or not parts["text"].strip():
            continue
        limits.POSTS.check(len(posts) + 1)
        indent = len(parts["indent"])
        while len(above) > 1 and above[-1][0] >= indent:
            above.pop()
        post = Post(
            id=str(len(posts) + 1),
            parent=above[-1][1] if above else None,
            text=parts["text"].strip(),
            user=parts["user"],
        )
        posts.append(post)
        above.append((indent, post.id))
    cascade = Cascade(posts=posts)
    if not has_outline_signs(text):
        cascade.notes.append("No line is indented, so each was read as a reply to the first.")
    return cascade
