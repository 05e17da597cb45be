"""Links: to a post, whose thread is fetched, and to a page, which is read as evidence."""

import re

from rumorcore.core.errors import InputError
from rumorcore.core.settings import Settings
from rumorcore.ingest.links import bluesky, mastodon
from rumorcore.ingest.links.fetched import FetchedThread
from rumorcore.ingest.links.pages import read_page

__all__ = [
    "FetchedThread",
    "fetch",
    "is_link",
    "is_platform_link",
    "is_thread_link",
    "read_page",
]

_PLATFORMS = (bluesky, mastodon)
_LINK = re.compile(
    r"(?:https?://|at://|www\.|(?:bsky\.app|x\.com|twitter\.com|reddit\.com)/)\S+", re.I
)
_SAVING_STEPS = {
    r"(^|\.)(reddit\.com|redd\.it)/": "For Reddit, log in, add .json?limit=500&raw_json=1 to the "
    "thread's address, open that in your browser, and save the page as a file.",
    r"(^|\.)(x|twitter)\.com/": "For X, open the thread with the Zeeschuimer browser extension on, "
    "scroll to its end, and save the .ndjson file; or use `twarc2 conversation ID`.",
    r"(^|\.)bsky\.app/": "A Bluesky link must be a post's: bsky.app/profile/HANDLE/post/KEY.",
}


def is_link(text: str) -> bool:
    return bool(_LINK.fullmatch(text.strip()))


def is_thread_link(text: str) -> bool:
    """Whether it leads to a post whose thread can be fetched."""
    return any(platform.POST.fullmatch(text.strip()) for platform in _PLATFORMS)


def is_platform_link(text: str) -> bool:
    """Whether it leads to posts, even ones that cannot be fetched, rather than to an article."""
    return is_thread_link(text) or any(re.search(site, _address(text)) for site in _SAVING_STEPS)


def fetch(link: str, settings: Settings) -> FetchedThread:
    """The whole thread that a post belongs to."""
    for platform in _PLATFORMS:
        if post := platform.POST.fullmatch(link.strip()):
            return platform.fetch(post, settings)
    raise InputError(
        f"Only the threads of Bluesky and Mastodon posts are fetched. {_saving_steps(link)}"
    )


def _address(link: str) -> str:
    return link.strip().lower().split("://")[-1]


def _saving_steps(link: str) -> str:
    for pattern, steps in _SAVING_STEPS.items():
        if re.search(pattern, _address(link)):
            return steps
    return (
        "Save the thread as a table, or paste it with one post a line, indented under its parent."
    )
