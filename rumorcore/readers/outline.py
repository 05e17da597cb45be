"""A pasted thread: one post a line, indented under its parent."""

import re

from rumorcore.schema import Cascade, Post, limits

_LINE = re.compile(r"(?P<indent>[\s>]*)(?:[-*•]\s+)?(?:@(?P<user>[\w.@-]+):\s+)?(?P<text>.*)")


def read_outline(text: str) -> Cascade:
    """A line that is not indented under any other answers the first."""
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
    return Cascade(posts=posts)
