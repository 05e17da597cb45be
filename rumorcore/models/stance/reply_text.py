"""What the stance reader is given of a reply."""

import html
from functools import lru_cache

import regex

from rumorcore.backends.cache import REMEMBERED_TEXTS
from rumorcore.core import Post
from rumorcore.core.text.links import LINK, MENTION

_QUOTED_LINE = regex.compile(r"^[ \t]*(?:>|&gt;)(?!!).*\n?", regex.MULTILINE)
_ADDRESSEES = regex.compile(r"^(?:[\s.]*@user\b)+")
_CHARACTERS_A_WORD = 8


def own_words(reply: Post) -> str:
    """Without the lines that it quotes, and with the titles of the pages that it links to."""
    titles = (shown.text for shown in reply.attachments if shown.kind == "link" and shown.text)
    return "\n".join([_QUOTED_LINE.sub("", reply.text), *titles])


@lru_cache(maxsize=REMEMBERED_TEXTS)
def opening(text: str, words: int) -> str:
    """Its first words as they were written, but with every link and mention spelt alike."""
    text = LINK.sub(" URL ", html.unescape(text[: 50 * words]))
    text = _ADDRESSEES.sub("", MENTION.sub("@user", text))
    return " ".join(text.split()[:words])[: _CHARACTERS_A_WORD * words]
