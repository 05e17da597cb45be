"""What a link to a post says about it: its platform, its id and its thread."""

import re
from typing import NamedTuple

# For each platform, a link to a post, and what follows it in a link to one of its comments.
_LINKS = (
    ("twitter", r"(?:x|twitter)\.com/(?:#!/)?[\w/]+/status(?:es)?/(\d+)", ""),
    ("reddit", r"(?:reddit\.com)?(?:/\w+/[\w-]+)?/comments/(\w+)", r"/[^/]*/(\w+)"),
    ("bluesky", r"bsky\.app/profile/[^/]+/post/(\w+)", ""),
    ("bluesky", r"at://[^/]+/app\.bsky\.feed\.post/(\w+)", ""),
    ("tiktok", r"tiktok\.com/@[^/]*/(?:video|photo)/(\d+)", ""),
    ("youtube", r"youtube\.com/watch\?v=([\w-]+)", r".*?&lc=([\w.-]+)"),
    ("youtube", r"(?:youtu\.be|youtube\.com/shorts)/([\w-]+)", ""),
    ("instagram", r"instagram\.com/(?:[\w.]+/)?(?:p|reels?)/([\w-]+)", r"/c/(?:\d+/r/)?(\d+)"),
    ("threads", r"threads\.(?:com|net)/@[^/]+/post/([\w-]+)", ""),
    ("telegram", r"t\.me/((?:c/)?\w+/\d+)", r"\?comment=(\d+)"),
    (
        "facebook",
        r"facebook\.com/.*?(?:posts/|permalink/|videos/|reel/|fbid=)(\w+)",
        r".*comment_id=(\d+)",
    ),
    ("mastodon", r"[^/\s]+/(?:@[^/]+|users/[^/]+/statuses)/(\d+)(?![\w-])", ""),
)
_PATTERNS = [
    (platform, re.compile(rf"(?:https?://)?(?:[a-z]+\.)?{post}(?:{comment or '()'})?", re.I))
    for platform, post, comment in _LINKS
]


class Permalink(NamedTuple):
    platform: str
    id: str
    source: str | None
    """For a link to a comment, the id of the post that it is under."""


def parse_permalink(link: str | None) -> Permalink | None:
    if not link or "/" not in link:
        return None
    for platform, pattern in _PATTERNS:
        if found := pattern.match(link):
            post, comment = found.groups()
            return Permalink(platform, comment or post, post if comment else None)
    return None
