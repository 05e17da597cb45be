"""A Mastodon thread from its root, as the post's server shows it to a visitor."""

import json
import re
from typing import Any

from rumorcore.core.errors import InputError, NetworkError, RumorcoreError
from rumorcore.core.settings import Settings
from rumorcore.ingest.links.fetched import FetchedThread
from rumorcore.web import client, permissions

POST = re.compile(
    r"(https?://[^\s/?#]+)/(?:deck/|web/)?(?:@[^\s/?#]+|(?:users/[^\s/?#]+/)?statuses)"
    r"/(\d{1,30})/?(?:[?#].*)?",
    re.ASCII | re.IGNORECASE,
)
_MOST_ANCESTORS = 40
_MOST_DESCENDANTS = 60
_DEEPEST = 20
_SAVE_INSTEAD = (
    "With a login, save /api/v1/statuses/ID and /api/v1/statuses/ID/context from the post's "
    "server, and give both files."
)

Json = dict[str, Any]


def fetch(post: re.Match[str], settings: Settings) -> FetchedThread:
    permissions.check_allowed(settings, "mastodon", _SAVE_INSTEAD)
    try:
        statuses, notes = _statuses(settings, post[1], post[2])
    except (KeyError, TypeError, AttributeError) as error:
        raise NetworkError("The server answered with something other than a thread.") from error
    top, *replies = statuses
    document = {"status": top, "context": {"ancestors": [], "descendants": replies}}
    return FetchedThread(post[0], json.dumps(document).encode(), notes=notes)


def _statuses(settings: Settings, server: str, status_id: str) -> tuple[list[Json], list[str]]:
    linked = _get(settings, server, status_id).json()
    linked = linked.get("reblog") or linked
    own, notes = _context(settings, server, linked["id"])
    statuses = [*own["ancestors"], linked, *own["descendants"]]
    if own["ancestors"]:  # which come without their other replies
        try:
            whole, more = _context(settings, server, own["ancestors"][0]["id"])
            statuses = [*whole["ancestors"], *statuses, *whole["descendants"]]
            notes += more
        except RumorcoreError as error:
            notes.append(f"The thread's other branches were not fetched. {error}")
    return list({status["id"]: status for status in statuses}.values()), list(dict.fromkeys(notes))


def _context(settings: Settings, server: str, status_id: str) -> tuple[Json, list[str]]:
    answer = _get(settings, server, status_id, "/context")
    context, notes = answer.json(), []
    if _is_cut(context):
        notes.append(
            f"The server's limit cut this thread: it shows a visitor {_MOST_DESCENDANTS} replies "
            f"in {_DEEPEST} levels, and {_MOST_ANCESTORS} earlier posts. {_SAVE_INSTEAD}"
        )
    if "Mastodon-Async-Refresh" in answer.headers:
        notes.append("The server is still collecting replies from others. Fetch again in a minute.")
    return context, notes


def _is_cut(context: Json) -> bool:
    depths: dict[str, int] = {}
    for status in context["descendants"]:
        depths[status["id"]] = depths.get(status["in_reply_to_id"], 0) + 1
    return (
        len(depths) == _MOST_DESCENDANTS
        or len(context["ancestors"]) == _MOST_ANCESTORS
        or max(depths.values(), default=0) == _DEEPEST
    )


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
