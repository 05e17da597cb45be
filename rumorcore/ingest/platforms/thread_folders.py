"""PHEME's and RumourEval's threads: one folder a thread, one JSON file a post."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from rumorcore.core import Cascade, Post
from rumorcore.core.errors import InputError
from rumorcore.core.fields import NON_RUMOR
from rumorcore.ingest.platforms import reddit, twitter_v1
from rumorcore.ingest.report import EMPTY, Failure, Report
from rumorcore.ingest.thread_builder import ThreadBuilder
from rumorcore.ingest.validation import shaped_as

_SOURCE_FOLDERS = ("source-tweets", "source-tweet")
_REPLY_FOLDERS = ("reactions", "replies")
_FOLLOWS = "who-follows-whom.dat"

ReadBytes = Callable[[str], bytes]


def thread_folders(names: Iterable[str]) -> dict[str, list[str]]:
    """Each thread's folder, with the files inside it. Names are separated by slashes."""
    files: dict[str, list[str]] = defaultdict(list)
    threads = set()
    for name in sorted(names):
        *folders, file = name.split("/")
        if file.startswith(".") or "__MACOSX" in folders:
            continue
        inner = folders.pop() if folders and folders[-1] in _SOURCE_FOLDERS + _REPLY_FOLDERS else ""
        folder = "".join(f"{part}/" for part in folders)
        files[folder].append(name.removeprefix(folder))
        if inner in _SOURCE_FOLDERS:
            threads.add(folder)
    return {folder: files[folder] for folder in sorted(threads)}


def read_threads(
    folders: dict[str, list[str]], read: ReadBytes, report: Report
) -> Iterator[Cascade | Failure]:
    for folder, files in folders.items():
        try:
            with shaped_as("a PHEME or RumourEval thread"):
                yield from _read_thread(folder, files, read, report)
        except InputError as error:
            yield Failure(folder, error)


def follow_edges(listing: bytes, cascade: Cascade) -> list[tuple[str, str]]:
    """The lines of a `who-follows-whom.dat` that join two of this thread's authors."""
    authors = {post.user for post in cascade.posts}
    pairs = (line.split() for line in listing.decode(errors="replace").splitlines())
    return sorted({(p[0], p[1]) for p in pairs if len(set(p)) == 2 and authors.issuperset(p)})


def _read_thread(
    folder: str, files: list[str], read: ReadBytes, report: Report
) -> Iterator[Cascade | Failure]:
    def records(subfolders: tuple[str, ...]) -> Iterator[Any]:
        for file in files:
            if file.split("/")[0] in subfolders and file.endswith(".json"):
                yield _parsed(file, read(folder + file))

    first = next(records(_SOURCE_FOLDERS), None)
    if first is None:
        raise InputError("The thread has no source post.")
    on_reddit = reddit.matches(first)
    builder = ThreadBuilder("reddit" if on_reddit else "twitter")

    def post_of(record: Any) -> Post | None:
        if not on_reddit:
            return twitter_v1.post_of(record, builder)
        data = (
            record["data"]["children"][0]["data"] if record["kind"] == "Listing" else record["data"]
        )
        return reddit.post_of(data) if "title" in data or "body" in data else None

    source = post_of(first)
    if source is None:
        raise InputError("The thread's source post has no text.")
    # structure.json omits posts and can be garbled, so the posts' own parents are trusted instead.
    source = source.model_copy(update={"parent": None})
    builder.add(source)
    for post in map(post_of, records(_REPLY_FOLDERS)):
        if post is None:
            builder.set_aside[EMPTY] += 1
        else:
            builder.add(source if post.id == source.id else post, source=source.id)
    builder.count_records()

    parts = folder.split("/")
    about: dict[str, Any] = {}
    if len(parts) > 3 and parts[-3] in ("rumours", "non-rumours"):
        about["event"] = parts[-4].removesuffix("-all-rnr-threads")
    elif len(parts) > 3 and parts[-4] in ("twitter-english", "en", "de"):
        about["event"] = parts[-3]
    if "non-rumours" in parts:
        about["label"] = NON_RUMOR
    elif "annotation.json" in files:
        about["label"] = _label(_parsed("annotation.json", read(folder + "annotation.json")))
    follows = read(folder + _FOLLOWS) if _FOLLOWS in files else b""
    for cascade in builder.cascades(report):
        if isinstance(cascade, Failure):
            yield cascade
            continue
        yield cascade.model_copy(update=about | {"follows": follow_edges(follows, cascade)})


def _parsed(file: str, content: bytes) -> Any:
    try:
        return json.loads(content)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{file} is not valid JSON. Unpack or download it again.") from error


def _label(annotation: dict[str, Any]) -> str:
    if str(annotation.get("misinformation")) == "1":
        return "false"
    if str(annotation.get("true")) == "1":
        return "true"
    is_rumor = "misinformation" in annotation or annotation.get("is_rumour") != "nonrumour"
    return "unverified" if is_rumor else NON_RUMOR
