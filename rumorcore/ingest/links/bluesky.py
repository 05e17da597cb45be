"""A Bluesky thread from its root, with its participants' profiles and who follows whom."""

import json
import re
import time
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from typing import Any

from rumorcore.core import limits
from rumorcore.core.errors import InputError, NetworkError, RumorcoreError
from rumorcore.core.settings import Settings
from rumorcore.core.text.wording import counted
from rumorcore.ingest.links.fetched import FetchedThread
from rumorcore.web import client, permissions

POST = re.compile(
    r"(?:(?:https?://)?(?:www\.)?bsky\.app/profile/|at://)([\w.:%-]+)"
    r"/(?:post|app\.bsky\.feed\.post)/([\w.~:-]+)/?(?:[?#].*)?",
    re.ASCII | re.IGNORECASE,
)
BRANCH_REQUESTS = 37
"""Beside those for the linked post, the root and, if that is deleted, the highest post left."""
PROFILE_REQUESTS = 20
FOLLOW_REQUESTS = 100
SECONDS = 90.0
"""After this, no further request is started."""
_PROFILES_A_REQUEST = 25
_OTHERS_A_REQUEST = 30
_REQUESTS_AT_ONCE = 4
_FULL_DEPTH = 1_000
_LOGGED_IN_ONLY = "!no-unauthenticated"

Json = dict[str, Any]


def fetch(post: re.Match[str], settings: Settings) -> FetchedThread:
    permissions.check_allowed(settings, "bluesky", "Save the thread as a file instead.")
    uri = f"at://{post[1].replace('%3A', ':')}/app.bsky.feed.post/{post[2]}"
    fetcher = _Fetcher(settings)
    try:
        fetcher.posts(uri)
        items = list(fetcher.tree.items())
        accounts = fetcher.tree.accounts()
    except (KeyError, TypeError, AttributeError) as error:
        raise NetworkError("Bluesky answered with something other than a thread.") from error
    return FetchedThread(
        post[0],
        json.dumps({"thread": items}).encode(),
        profiles=fetcher.profiles(accounts),
        follows=fetcher.follows(accounts),
        notes=fetcher.notes,
    )


class _Tree:
    """The posts of several answers, each once."""

    def __init__(self) -> None:
        self.views: dict[str, Json | None] = {}
        """None for a post that is deleted, blocked or hidden."""
        self.parents: dict[str, str | None] = {}
        self.hidden: set[str] = set()
        self.opened: set[str] = set()
        """The posts whose replies an answer has listed."""

    def add(self, top: Json) -> list[str]:
        """Returns the posts at the answer's last level that have further replies."""
        level: list[tuple[dict[str, Any], str | None]] = [(top, None)]
        last, depth = [], 0
        while level:
            last = [node for node, _ in level] if depth else []
            for node, parent in level:
                self.add_post(node, parent)
                if parent:
                    self.opened.add(parent)
            level = [(own, _uri(node)) for node, _ in level for own in node.get("replies") or []]
            depth += 1
        return [_uri(node) for node in last if (node.get("post") or {}).get("replyCount")]

    def add_post(self, node: Json, parent: str | None) -> None:
        uri, view = _uri(node), node.get("post")
        self.parents[uri] = _replied_to(node, "parent") or parent or self.parents.get(uri)
        if view and _is_hidden(view["author"]):
            self.hidden.add(uri)
            view = None
        self.views[uri] = view and view | {"embed": _without_hidden(view.get("embed"))}

    def items(self) -> Iterator[Json]:
        """Depth first, as `getPostThreadV2` lists a thread."""
        children = defaultdict(list)
        for uri, parent in self.parents.items():
            children[parent if parent in self.views else None].append(uri)
        waiting = [(uri, 0) for uri in reversed(children[None])]
        while waiting:
            uri, depth = waiting.pop()
            view = self.views[uri]
            yield {"uri": uri, "depth": depth, "value": {"post": view} if view else {}}
            waiting += [(child, depth + 1) for child in reversed(children[uri])]

    def unseen(self) -> int:
        """How many of the replies that the posts count have not arrived."""
        counts = {uri: view.get("replyCount") or 0 for uri, view in self.views.items() if view}
        return (Counter(counts) - Counter(filter(None, self.parents.values()))).total()

    def accounts(self) -> list[str]:
        """The first post's author, and then those who write and are answered most."""
        authors = {uri: view["author"]["did"] for uri, view in self.views.items() if view}
        activity = Counter(authors.values())
        activity.update(authors[own] for own in self.parents.values() if own in authors)
        first = islice(authors.values(), 1)
        return list(dict.fromkeys([*first, *(did for did, _ in activity.most_common())]))


class _Fetcher:
    """Only the linked post must arrive. What else fails leaves a note."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.tree = _Tree()
        self.notes: list[str] = []
        self._end = time.monotonic() + SECONDS

    def posts(self, uri: str) -> None:
        linked = _thread(self.settings, uri, above=_FULL_DEPTH)
        if _is_hidden(linked["post"]["author"]):
            raise InputError(
                "The author shows their posts only to people who are logged in to Bluesky, so "
                "this one is not fetched."
            )
        chain = [linked]
        while (chain[-1].get("parent") or {}).get("post"):
            chain.append(chain[-1]["parent"])
        cut = deque(self._from_root(linked, chain[-1]))
        for node in reversed(chain[1:]):
            self.tree.add_post(node, None)
        cut += self.tree.add(linked)
        self._branches(cut)
        if not self.notes and (unseen := self.tree.unseen()):
            self.notes.append(
                f"Bluesky did not show {counted(unseen, 'reply')} that it counts. A block between "
                "two authors hides the reply and all beneath it, so denials may be missing."
            )
        if self.tree.hidden:
            self.notes.append(
                f"Posts left out because their authors show them only to people who are logged "
                f"in: {len(self.tree.hidden):,}."
            )

    def _from_root(self, linked: Json, highest: Json) -> list[str]:
        """A reply comes with its ancestors, but not with their other replies."""
        cut = []
        for uri in (_replied_to(linked, "root"), _uri(highest)):
            if uri and uri != _uri(linked) and uri not in self.tree.views:
                try:
                    cut += self.tree.add(_thread(self.settings, uri))
                except RumorcoreError as error:
                    self.notes.append(f"The start of the thread was not fetched. {error}")
        return cut

    def _branches(self, cut: deque[str]) -> None:
        asked: set[str] = set()
        while cut:
            uri = cut.popleft()
            if uri in asked or uri in self.tree.opened:
                continue
            full = len(asked) == BRANCH_REQUESTS or len(self.tree.views) > limits.POSTS.most // 2
            if full or time.monotonic() > self._end:
                self.notes.append("Some deep branches were not fetched: the thread is too large.")
                return
            asked.add(uri)
            try:
                cut += self.tree.add(_thread(self.settings, uri))
            except InputError:
                continue  # deleted since, and still counted among the unseen replies
            except NetworkError as error:
                self.notes.append(f"Some deep branches were not fetched. {error}")
                return

    def profiles(self, accounts: list[str]) -> dict[str, Json]:
        def read(answer: Json, _: client.Query) -> list[tuple[str, Json]]:
            return [(own["did"], _profile(own)) for own in answer["profiles"]]

        queries = [{"actors": some} for some in _batches(accounts, _PROFILES_A_REQUEST)]
        found, _, failure = self._each("actor.getProfiles", queries[:PROFILE_REQUESTS], read)
        if len(found) < len(accounts):
            self.notes.append(
                f"Profiles were fetched for {len(found):,} of {len(accounts):,} accounts.{failure}"
            )
        return dict(found)

    def follows(self, accounts: list[str]) -> list[tuple[str, str]]:
        """One answer gives both directions, so each pair is asked about once."""

        def read(answer: Json, query: client.Query) -> list[tuple[str, str]]:
            actor, ties = str(query["actor"]), answer["relationships"]
            return [(actor, own["did"]) for own in ties if own.get("following")] + [
                (own["did"], actor) for own in ties if own.get("followedBy")
            ]

        every: Iterator[client.Query] = (
            {"actor": actor, "others": others}
            for at, actor in enumerate(accounts)
            for others in _batches(accounts[at + 1 :], _OTHERS_A_REQUEST)
        )
        queries = list(islice(every, FOLLOW_REQUESTS))
        found, answered, failure = self._each("graph.getRelationships", queries, read)
        known = sum(len(query["others"]) for query in answered)
        if known < (pairs := len(accounts) * (len(accounts) - 1) // 2):
            self.notes.append(
                f"Who follows whom was fetched for {known:,} of {pairs:,} pairs of accounts, the "
                f"most active first.{failure}"
            )
        return found

    def _each(
        self,
        method: str,
        queries: Sequence[client.Query],
        read: Callable[[Json, client.Query], list[Any]],
    ) -> tuple[list[Any], list[Json], str]:
        """What was found, the queries that were answered, and why it stopped if it did."""
        failures: list[str] = []

        def ask(query: client.Query) -> list[Any] | None:
            if failures or time.monotonic() > self._end:
                return None
            try:
                return read(_call(self.settings, method, query), query)
            except RumorcoreError as error:
                if getattr(error, "body", {}).get("error") != "ActorNotFound":
                    failures.append(f" {error}")
            except (KeyError, TypeError, AttributeError):
                failures.append(" Bluesky's answer could not be read.")
            return None

        with ThreadPoolExecutor(_REQUESTS_AT_ONCE) as pool:
            answers = list(pool.map(ask, queries))
        answered = [
            dict(query) for query, own in zip(queries, answers, strict=True) if own is not None
        ]
        return [item for own in answers for item in own or ()], answered, "".join(failures[:1])


def _call(settings: Settings, method: str, query: client.Query) -> Json:
    address = f"{settings.bluesky_api.rstrip('/')}/xrpc/app.bsky.{method}"
    request = client.Request("bluesky", address, query, configured=True, follows_redirects=False)
    return client.send(request, settings).json()


def _thread(settings: Settings, uri: str, above: int = 0) -> Json:
    query: client.Query = {"uri": uri, "depth": _FULL_DEPTH, "parentHeight": above}
    try:
        top = _call(settings, "feed.getPostThread", query)["thread"]
    except client.StatusError as error:
        if error.body.get("error") not in ("NotFound", "InvalidRequest"):
            raise
        top = {}
    if not top.get("post"):
        raise InputError("The post was not found on Bluesky. It may be deleted; check the link.")
    return top


def _uri(node: Json) -> str:
    return (node.get("post") or node)["uri"]


def _replied_to(node: Json, which: str) -> str | None:
    reply = (node["post"]["record"].get("reply") or {}) if node.get("post") else {}
    return (reply.get(which) or {}).get("uri")


def _is_hidden(author: Json) -> bool:
    labels = author.get("labels") or []
    return any(label.get("val") == _LOGGED_IN_ONLY and not label.get("neg") for label in labels)


def _without_hidden(embed: Any) -> Any:
    """The label holds for a quoted post too."""
    if isinstance(embed, list):
        return [_without_hidden(part) for part in embed]
    if not isinstance(embed, dict):
        return embed
    if _is_hidden(embed.get("author") or {}):
        return {}
    return {key: _without_hidden(part) for key, part in embed.items()}


def _profile(profile: Json) -> Json:
    fields = {
        "description": profile.get("description"),
        "followers": profile.get("followersCount"),
        "following": profile.get("followsCount"),
        "posts": profile.get("postsCount"),
    }
    return {name: value for name, value in fields.items() if value is not None}


def _batches(items: list[str], size: int) -> Iterator[list[str]]:
    return (items[start : start + size] for start in range(0, len(items), size))
