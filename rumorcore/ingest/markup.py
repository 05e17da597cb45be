"""The HTML and Markdown that platforms leave in a post's text."""

import html
import re
from collections.abc import Iterable
from functools import cache
from typing import Any

_ENTITY = re.compile(r"&(?:\w{2,8}|#\d{1,7}|#x[0-9a-f]{1,6});", re.IGNORECASE)
_LINE_BREAK = re.compile(r"<br ?/?>\n?")
_INLINE_TAG = re.compile(r"</?(?:[abips]|del|em|strong|span|wbr)>|<(?:a|span) \w+=[^<>]*>")
_MARKDOWN = re.compile(r"[*`\\^]|\]\(|~~|>!|&#?\w+;|(?<!\w)_|^ *#", re.MULTILINE)
_SPOILER = re.compile(r">!(.+?)!<")
_RAISED = re.compile(r"(?<![^\s(])\^+(?:\(([^()]*)\)|(?=\S))")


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


def from_markdown(text: str) -> tuple[str, list[str]]:
    """Reddit's Markdown as the words that its readers saw, and the links behind those words.

    A quoted paragraph keeps its `>`, so that it is not taken for the author's own words.
    """
    if not _MARKDOWN.search(text):
        return text, []
    links: list[str] = []
    shown, quotes, bullet = "", 0, ""
    for block in _markdown().parse(_SPOILER.sub(r"\1", text)):
        quotes += block.nesting * (block.tag == "blockquote")
        if block.type == "list_item_open":
            bullet = f"{block.info}. " if block.info else "• "
        if block.type in ("inline", "fence"):
            words = _inline(block.children, links) if block.children else block.content.rstrip()
            lines = ["> " * quotes + line for line in f"{bullet}{words}".split("\n")]
            shown += ("\n" if bullet else "\n\n") + "\n".join(lines) if words.strip() else ""
            bullet = ""
    return shown.strip() or text, [link for link in dict.fromkeys(links) if link not in shown]


def _inline(tokens: list[Any], links: list[str]) -> str:
    words = ""
    for token in tokens:
        if token.type == "link_open" and token.attrs["href"].startswith("http"):
            links.append(token.attrs["href"])
        is_break = token.type in ("softbreak", "hardbreak")
        words += "\n" if is_break else token.content
    return _RAISED.sub(r"\1", words).replace("\u200b", "")


@cache
def _markdown() -> Any:
    from markdown_it import MarkdownIt

    # An indented line is far more often prose than code, and a table reads well enough as typed.
    parser = MarkdownIt("commonmark", {"html": False}).enable("strikethrough")
    return parser.disable(["code", "reference"])
