"""A Mastodon thread from its root, as the root's server shows it to a visitor."""

import json
import re
import time
from collections import Counter
from typing import Any

from pydantic import BaseModel, TypeAdapter, ValidationError

from rumorcore.core.errors import InputError, NetworkError, RumorcoreError
from rumorcore.core.settings import Settings
from rumorcore.core.text.wording import counted
from rumorcore.ingest.articles import publisher_of
from rumorcore.ingest.links.fetched import FetchedThread
from rumorcore.web import client, permissions

POST = re.compile(
    r"(https?://[^\s/?#]+)/(?:deck/|web/)?(?:@[^\s/?#]+|(?:users/[^\s/?#]+/)?statuses)"
    r"/(\d{1,30})/?(?:[?#].*)?",
    re.ASCII | re.IGNORECASE,
)
CONTEXT_REQUESTS = 30
SECONDS = 90.0
"""After this, no further request is started."""
_SAVE_INSTEAD = (
    "With a login, save /api/v1/statuses/ID and /api/v1/statuses/ID/context from the post's "
    "server, and give both files."
)
_COLLECTING = "The server is still collecting replies from others. Fetch again in a minute."

Json = dict[str, Any]


class _Status(BaseModel, extra="allow"):
    id: str
    in_reply_to_id: str | None = None
    replies_count: int | None = None
    url: str | None = None


_STATUSES = TypeAdapter(list[_Status])


def fetch(post: re.Match[str], settings: Settings) -> FetchedThread:
    permissions.check_allowed(settings, "mastodon", _SAVE_INSTEAD)
    thread = _Thread(settings, post[1], post[2])
    # A server holds only the replies that have reached it, and most reach the root's own.
    root_link = str(thread.top.get("url") or post[0])
    if publisher_of(root_link) != publisher_of(post[1]):
        try:
            if not (home := POST.fullmatch(root_link)):
                raise InputError("It is not a Mastodon server.")
            thread = _Thread(settings, home[1], home[2])
        except RumorcoreError as error:
            thread.notes.append(
                f"Replies may be missing: the thread began on another server, which was not read. "
                f"{error}"
            )
    top, *replies = thread.completed()
    document = {"status": top, "context": {"ancestors": [], "descendants": replies}}
    return FetchedThread(post[0], json.dumps(document).encode(), notes=thread.notes)


class _Thread:
    """The posts that one server shows. It gives a visitor 60 replies in 20 levels a request."""

    def __init__(self, settings: Settings, server: str, status_id: str) -> None:
        self._settings, self._server = settings, server
        self._asked: set[str] = set()
        self.notes: list[str] = []
        linked = _get(settings, server, status_id).json()
        (self.top,) = _checked([linked.get("reblog") or linked])
        self._statuses = {self.top["id"]: self.top}
        self._ask(self.top["id"])

    def completed(self) -> list[Json]:
        """Every post, the highest first, after asking for the branches that were cut."""
        end = time.monotonic() + SECONDS
        try:
            while len(self._asked) < CONTEXT_REQUESTS and time.monotonic() < end:
                waiting = (own for own in [self.top["id"], *self._cut()] if own not in self._asked)
                if not (status_id := next(waiting, None)):
                    break
                self._ask(status_id)
        except RumorcoreError as error:
            self.notes.append(f"Some branches were not fetched. {error}")
        if missing := sum(self._cut().values()):
            self.notes.append(
                f"The server did not show {counted(missing, 'reply')} that it counts. It shows a "
                f"visitor 60 replies to a post, and none that is private. {_SAVE_INSTEAD}"
            )
        return list(({self.top["id"]: self.top} | self._statuses).values())

    def _ask(self, status_id: str) -> None:
        self._asked.add(status_id)
        answer = _get(self._settings, self._server, status_id, "/context")
        above, below = (_checked(answer.json().get(key)) for key in ("ancestors", "descendants"))
        if above and status_id == self.top["id"]:
            self.top = above[0]
        self._statuses |= {status["id"]: status for status in above + below}
        if "Mastodon-Async-Refresh" in answer.headers and _COLLECTING not in self.notes:
            self.notes.append(_COLLECTING)

    def _cut(self) -> Counter[str]:
        """For each post, how many of the replies that it counts have not arrived."""
        stated = Counter(
            {key: own.get("replies_count") or 0 for key, own in self._statuses.items()}
        )
        return stated - Counter(own.get("in_reply_to_id", "") for own in self._statuses.values())


def _checked(statuses: Any) -> list[Json]:
    try:
        return [own.model_dump(exclude_unset=True) for own in _STATUSES.validate_python(statuses)]
    except ValidationError as error:
        raise NetworkError("The server answered with something other than a thread.") from error


def _get(settings: Settings, server: str, status_id: str, part: str = "") -> client.Response:
    try:
        return client.send(
            client.Request("mastodon", f"{server}/api/v1/statuses/{status_id}{part}"), settings
        )
    except client.StatusError as error:
        if error.status in (404, 410):
            raise InputError(
                "The post was not found on Mastodon. It may be private or deleted; check the link."
            ) from error
        if error.status in (401, 403, 422):
            raise InputError(f"The server shows nothing to visitors. {_SAVE_INSTEAD}") from error
        raise
