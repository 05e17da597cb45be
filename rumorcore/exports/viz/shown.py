"""Posts as their platform showed them, for people to read. The models read them as written."""

import re
from collections.abc import Iterator
from functools import cache
from urllib.parse import urljoin

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from rumorcore.core import Attachment, Cascade, Post
from rumorcore.core.text.links import LINK

QUOTE_BAR = "│"
"""Starts each line that a post quotes from another."""
_MARKUP = re.compile(r"[*_~^`\\&\[<>#]")
_ESCAPED_QUOTE = re.compile(r"^(?: ?&gt;)+", re.MULTILINE)
_SPOILER = re.compile(r">!([^\n>]+?)!<")
_SUPERSCRIPT = re.compile(r"\^\(([^()\n]+)\)|(?<![^\s(])\^+(?=\w)")


def as_shown(cascade: Cascade) -> Cascade:
    """A copy in which Reddit's Markdown is plain text, and its links are attachments."""
    if cascade.platform != "reddit":
        return cascade
    posts = [_from_markdown(post) if _MARKUP.search(post.text) else post for post in cascade.posts]
    return cascade.model_copy(update={"posts": posts})


@cache
def _parser() -> MarkdownIt:
    return MarkdownIt("commonmark", {"html": False}).enable("strikethrough")


def _from_markdown(post: Post) -> Post:
    title, body = "", post.text
    if post.id.startswith("t3_"):  # a submission's title is not Markdown
        title, _, body = post.text.partition("\n\n")
    body = _ESCAPED_QUOTE.sub(lambda marks: marks[0].replace("&gt;", ">"), body)
    tree = SyntaxTreeNode(_parser().parse(_SPOILER.sub(r"\1", body)))
    text = "\n\n".join(filter(None, [title, *_blocks(tree)]))
    linked = [str(node.attrs["href"]) for node in tree.walk() if node.type == "link"]
    on_reddit = (urljoin("https://reddit.com", own) if own[:1] == "/" else own for own in linked)
    cited = dict.fromkeys([*on_reddit, *LINK.findall(text)]) if linked else {}
    links = [Attachment(kind="link", url=address) for address in cited]
    return post.model_copy(update={"text": text, "attachments": [*post.attachments, *links]})


def _blocks(parent: SyntaxTreeNode) -> Iterator[str]:
    for node in parent.children:
        if node.type == "inline":
            yield _words(node)
        elif node.type == "blockquote":
            lines = "\n".join(_blocks(node)).splitlines()
            yield "\n".join(f"{QUOTE_BAR} {line}" for line in lines)
        elif node.type.endswith("_list"):
            yield "\n".join(
                (f"{item.info}. " if item.info else "• ") + "\n".join(_blocks(item))
                for item in node.children
            )
        elif node.children:
            yield from _blocks(node)
        elif node.token:
            yield node.content.rstrip()


def _words(node: SyntaxTreeNode) -> str:
    if node.type.endswith("break"):
        return "\n"
    if node.token and not node.children:
        is_code = node.type == "code_inline"
        return node.content if is_code else _SUPERSCRIPT.sub(r"\1", node.content)
    words = "".join(map(_words, node.children))
    return f"[struck out: {words}]" if node.type == "s" else words
