"""Links to posts. Bluesky's are fetched from one configured host; no other is ever contacted."""

import json
import os
import re
import time
from urllib.parse import urlsplit

from rumorcore.readers.sources import Upload
from rumorcore.schema import limits
from rumorcore.schema.errors import InputError, NetworkError

PUBLIC_API = "https://public.api.bsky.app"
TIMEOUT_SECONDS = 30.0
_FULL_DEPTH = 1_000

_LINK = re.compile(
    r"(?:https?://|at://|(?:www\.)?(?:bsky\.app|x\.com|twitter\.com|reddit\.com)/)\S+", re.I
)
_BLUESKY_POST = re.compile(
    r"(?:(?:https?://)?(?:www\.)?bsky\.app/profile/|at://)([\w.:%-]+)"
    r"/(?:post|app\.bsky\.feed\.post)/([\w.~:-]+)/?(?:[?#].*)?",
    re.ASCII | re.IGNORECASE,
)
_SAVING_STEPS = {
    r"(^|\.)(reddit\.com|redd\.it)/": "For Reddit, add .json?limit=500&raw_json=1 to the thread's "
    "address, open that in your browser, and save the page as a file.",
    r"(^|\.)(x|twitter)\.com/": "For X, open the thread with the Zeeschuimer browser extension on, "
    "scroll to its end, and save the .ndjson file; or use `twarc2 conversation ID`.",
    r"/@[^/]+/\d+|/statuses/\d+": "For Mastodon, save /api/v1/statuses/ID and "
    "/api/v1/statuses/ID/context from the post's server, and give both files.",
    r"(^|\.)bsky\.app/": "A Bluesky link must be a post's: bsky.app/profile/HANDLE/post/KEY.",
}


def is_link(text: str) -> bool:
    return bool(_LINK.fullmatch(text.strip()))


def fetching_allowed() -> bool:
    return os.environ.get("RUMORCORE_FETCH", "on").lower() not in ("0", "off", "no", "false")


def fetch(link: str) -> Upload:
    """The thread of a Bluesky post, as `getPostThread` gives it."""
    post = _BLUESKY_POST.fullmatch(link.strip())
    if not post:
        raise InputError(f"Only links to Bluesky posts are fetched. {_saving_steps(link)}")
    if not fetching_allowed():
        raise InputError("Fetching links is turned off here. Save the thread as a file instead.")
    uri = f"at://{post[1].replace('%3A', ':')}/app.bsky.feed.post/{post[2]}"
    return Upload(link, _get_thread(uri))


def _saving_steps(link: str) -> str:
    address = link.strip().lower().split("://")[-1]
    for pattern, steps in _SAVING_STEPS.items():
        if re.search(pattern, address):
            return steps
    return (
        "Save the thread as a table, or paste it with one post a line, indented under its parent."
    )


def _get_thread(uri: str) -> bytes:
    import httpx

    api = os.environ.get("RUMORCORE_BLUESKY_API", PUBLIC_API).rstrip("/")
    query: dict[str, str | int] = {"uri": uri, "depth": _FULL_DEPTH, "parentHeight": _FULL_DEPTH}
    deadline = time.monotonic() + TIMEOUT_SECONDS
    content = bytearray()
    try:
        with httpx.stream(
            "GET",
            f"{api}/xrpc/app.bsky.feed.getPostThread",
            params=query,
            timeout=TIMEOUT_SECONDS,
            follow_redirects=False,
        ) as response:
            for chunk in response.iter_bytes():
                content += chunk
                limits.DOCUMENT_BYTES.check(len(content))
                if time.monotonic() > deadline:
                    raise httpx.ReadTimeout("too slow")
    except httpx.TimeoutException as error:
        raise NetworkError("Bluesky timed out before it sent the thread. Try again.") from error
    except httpx.HTTPError as error:
        host = urlsplit(api).hostname
        raise NetworkError(f"{host} could not be reached. Check the connection.") from error
    if response.status_code == httpx.codes.TOO_MANY_REQUESTS:
        raise NetworkError("Bluesky's rate limit was reached. Try again in a few minutes.")
    if response.status_code != httpx.codes.OK:
        raise _refusal(response.status_code, bytes(content))
    return bytes(content)


def _refusal(status: int, content: bytes) -> InputError | NetworkError:
    try:
        name = json.loads(content)["error"]
    except (ValueError, KeyError, TypeError):
        name = None
    if name in ("NotFound", "InvalidRequest"):
        return InputError("The post was not found on Bluesky. It may be deleted; check the link.")
    return NetworkError(f"Bluesky answered with HTTP {status}. Try again later.")
