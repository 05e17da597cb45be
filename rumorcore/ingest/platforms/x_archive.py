"""X's own archive, whose posts, long texts and account are in separate files."""

import re
from collections import defaultdict
from html import unescape
from typing import Any

from rumorcore.core.errors import InputError
from rumorcore.core.fields import to_time
from rumorcore.ingest import json_text
from rumorcore.ingest.json_shapes import Json
from rumorcore.ingest.platforms import twitter_v1
from rumorcore.ingest.report import RETWEETS, counted
from rumorcore.ingest.thread_builder import ThreadBuilder

START = re.compile(r"window\.YTD\.(\w+)\.part\d+ = ")
_FILE = re.compile(r"(?:.*/)?(?:(tweets?)|note-tweet|account)(?:-part\d+)?\.js")
_CUT = re.compile(r"(.{150,})…(?: https://t\.co/\w+)*", re.DOTALL)
_KEYS = {"tweet": "tweet", "tweets": "tweet", "note_tweet": "noteTweet", "account": "account"}


def parts_among(files: list[str]) -> list[str]:
    """The files to read, if these are an archive's. Messages, likes and the rest are not read."""
    parts = [found for found in map(_FILE.fullmatch, files) if found]
    return [part[0] for part in parts] if any(part[1] for part in parts) else []


class Archive:
    def __init__(self, name: str) -> None:
        self.name = name
        self._parts: dict[str, list[Json]] = defaultdict(list)

    def add(self, name: str, start: re.Match[str]) -> None:
        """Take one file, given as the match of `START` in its text."""
        if start[1] not in _KEYS:
            raise InputError("This part of X's archive holds no posts. Give the whole folder.")
        key = _KEYS[start[1]]
        if key == "tweet":
            self.name = name
        records = json_text.parse(start.string[start.end() :])
        self._parts[key] += [record.get(key, record) for record in records]

    def posts(self) -> ThreadBuilder:
        builder = ThreadBuilder("twitter", "", self.name)
        # A long text has another id than its post, but was written at the same time.
        long_texts = {_second(own["createdAt"]): own["core"] for own in self._parts["noteTweet"]}
        user = next(map(_user, self._parts["account"]), None)
        cut = 0
        for tweet in self._parts["tweet"]:
            text = tweet.get("full_text") or ""
            if text.startswith("RT @"):
                builder.set_aside[RETWEETS] += 1
                continue
            second = _second(tweet.get("created_at"))
            near = (long_texts.get(second + step) for step in (0, -1, 1, -2, 2))
            whole = next((own for own in near if own and _continues(own["text"], text)), None)
            if whole:
                tweet = tweet | {"full_text": whole["text"]}
            cut += not whole and bool(_CUT.fullmatch(text))
            twitter_v1.collect(tweet | {"user": user}, builder)
        builder.count_records()
        if cut:
            builder.notes.append(
                f"{self.name}: {counted(cut, 'long post')} cut short. Give the archive's folder, "
                "whose note-tweet.js has the whole text."
            )
        return builder


def _second(written: Any) -> int:
    moment = to_time(written)
    return int(moment.timestamp()) if moment else 0


def _continues(whole: str, start: str) -> bool:
    """The post begins with the names that it answers, and the long text does not."""
    return bool(whole) and whole.split()[0] in unescape(start)


def _user(account: Json) -> Json:
    return {
        "id_str": account["accountId"],
        "screen_name": account.get("username"),
        "name": account.get("accountDisplayName"),
        "created_at": account.get("createdAt"),
    }
