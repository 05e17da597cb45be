"""Cases and predictions as tidy tables. dictionary.csv lists each column, its type and meaning."""

import csv
import io
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import pandas as pd

from rumorcore.core import Cascade, Case, Prediction, User
from rumorcore.exports.files import as_file, as_xlsx
from rumorcore.exports.pseudonyms import Pseudonyms
from rumorcore.ingest import Failure
from rumorcore.stories.collection import Stories
from rumorcore.stories.story import Story
from rumorcore.stories.threads import Thread
from rumorcore.version import __version__

Row = dict[str, Any]
Result = Prediction | Failure | None
Listed = tuple[Thread | None, Result, Story | None]
"""A row of Triage's table. An item that could not be read has no thread."""

_TYPES = {"text": "string", "number": "float64", "count": "Int64", "flag": "boolean"}
_TYPES["time"] = "datetime64[us, UTC]"
_PLAIN_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,14})(?:\.[0-9]+)?")  # so no id loses a digit


@dataclass(frozen=True)
class Dataset:
    """Cases with what the models made of them."""

    threads: Sequence[Thread]
    results: Sequence[Result]
    """One for each thread."""
    stories: Stories
    mask: Pseudonyms | None = None
    """The pseudonyms that all of these are under, if any."""


@dataclass(frozen=True, repr=False, eq=False)
class Tables:
    """pandas DataFrames that join on `thread`, `post` and `account`."""

    threads: pd.DataFrame
    posts: pd.DataFrame
    accounts: pd.DataFrame
    edges: pd.DataFrame
    passages: pd.DataFrame
    dictionary: pd.DataFrame
    """What each column means."""
    about: pd.DataFrame
    """The versions and settings that made them."""

    def __repr__(self) -> str:
        return f"Tables({', '.join(f'{len(own):,} {name}' for name, own in vars(self).items())})"

    def xlsx(self) -> bytes:
        """One workbook, with a sheet for each table."""
        return as_xlsx(vars(self))

    def files(self, style: str) -> dict[str, bytes]:
        """One file a table, by its name."""
        return {name: as_file(table, style, name) for name, table in vars(self).items()}

    def zip(self, style: str) -> bytes:
        file = io.BytesIO()
        with ZipFile(file, "w", ZIP_DEFLATED) as archive:
            for name, content in self.files(style).items():
                archive.writestr(f"{name}.{style}", content)
        return file.getvalue()


def tables_of(data: Dataset, settings: Mapping[str, object]) -> Tables:
    accounts = _Accounts(data.threads)
    story_of = {name: story for story in data.stories for name in story.threads}
    rows: dict[str, list[Row]] = {name: [] for name in _dictionary()}
    own_columns: list[Mapping[str, str]] = []
    for thread, result in zip(data.threads, data.results, strict=True):
        case, story = thread.case, story_of.get(thread.name)
        prediction = result if isinstance(result, Prediction) else None
        keys = {"thread": thread.name, "story": story and story.id}
        rows["threads"].append(thread_row(thread, result, story))
        rows["passages"] += [keys | row for row in _passages(case, prediction)]
        if isinstance(case, Cascade):
            rows["posts"] += [keys | row for row in _posts(case, prediction, accounts)]
            own_columns += [post.columns for post in case.posts]
    rows["edges"] = [row for row in rows["posts"] if row["parent"]]
    rows["accounts"] = accounts.rows(rows["posts"])
    frames = {name: frame_of(name, own) for name, own in rows.items()}
    _add_own_columns(frames["posts"], own_columns)
    entries = [
        (name, column, _entry(name, column)["meaning"])
        for name, frame in frames.items()
        for column in frame.columns
    ]
    return Tables(
        **frames,
        dictionary=pd.DataFrame(entries, columns=["table", "column", "meaning"]),
        about=pd.DataFrame(_about(data, settings).items(), columns=["setting", "value"]),
    )


def verdict_table(rows: Iterable[Listed]) -> pd.DataFrame:
    table = frame_of("threads", [thread_row(*row) for row in rows])
    return table[[*table.columns[1:], "thread"]]


def verdict_lines(rows: Iterable[Listed]) -> str:
    return "".join(
        f"{result.to_json()}\n"
        if isinstance(result, Prediction)
        else json.dumps({"id": result.place, "error": str(result.error)}) + "\n"
        for _, result, _ in rows
        if result
    )


def verdict_columns(classes: Iterable[str], models: Iterable[str]) -> list[str]:
    """Of a table whose rows are written as they come, and so know of no other thread."""
    names = [f"p({name})" for name in classes] + [f"label({name})" for name in models]
    columns = _columns("threads", names)
    kept = columns[1 : columns.index("thread_key") + 1]
    return [name for name in kept if name not in ("error", "story_title")]


def thread_row(thread: Thread | None, result: Result, story: Story | None = None) -> Row:
    row: Row = {"story": story.id, "story_title": story.title} if story else {}
    if thread:
        case = thread.case
        row |= {"thread": thread.name, "thread_key": thread.key, "id": case.id, "kind": case.kind}
        row |= {"given_label": case.label, "event": case.event, "text": case.text}
        row["rating"] = case.review and case.review.rating
        if isinstance(case, Cascade):
            row |= {"url": case.source.url, "posts": case.size, "platform": case.platform}
    if isinstance(result, Failure):
        return {"id": result.place, **row, "error": str(result.error)}
    if result is None:
        return row
    if result.claim:
        row |= {"claim_label": result.claim.verdict, "claim_most_probable": result.claim.label}
    if result.dispute:
        row |= result.dispute.model_dump(include={"disputed", "deniers", "repliers"})
    return row | {
        "label": result.verdict,
        "most_probable": result.label,
        "headline": result.headline,
        "confidence": round(result.confidence, 4),
        "conclusive": result.conclusive,
        "warnings": " ".join(notice.code for notice in result.warnings),
        **_probabilities(result.probabilities),
        **{f"label({name})": verdict.label for name, verdict in result.models.items()},
    }


def frame_of(table: str, rows: Sequence[Row]) -> pd.DataFrame:
    """With the dictionary's columns and types, also where there is no row."""
    names = dict.fromkeys(name for row in rows for name in row if name.endswith(")"))
    return pd.DataFrame(
        {
            name: pd.Series(
                [row.get(name) for row in rows], dtype=_TYPES[_entry(table, name)["type"]]
            )
            for name in _columns(table, names)
        }
    )


def _probabilities(by_class: Mapping[str, float]) -> Row:
    return {f"p({name})": round(value, 4) for name, value in by_class.items()}


def _posts(case: Cascade, prediction: Prediction | None, accounts: "_Accounts") -> Iterator[Row]:
    read = (prediction and prediction.stances) or {}
    corrected = (prediction and prediction.corrected_stances) or {}
    reviewed = case.review.stances if case.review else {}
    sureness = (prediction and prediction.stance_probabilities) or {}
    authors = {post.id: accounts.name(case, post.user) for post in case.posts}
    for post, depth in zip(case.posts, case.depths(), strict=True):
        yield {
            "post": post.id,
            "account": authors[post.id],
            "parent_account": authors.get(post.parent or ""),
            "depth": depth,
            "attached_text": "\n".join(own.text for own in post.attachments if own.text) or None,
            "stance": reviewed.get(post.id) or read.get(post.id),
            "stance_probability": 1 if post.id in reviewed else sureness.get(post.id),
            "model_stance": corrected.get(post.id) or read.get(post.id),
            **post.model_dump(include={"parent", "time", "text", "url", "reposts", "missing"}),
        }


def _passages(case: Case, prediction: Prediction | None) -> Iterator[Row]:
    check = prediction and (prediction.claim or prediction)
    findings = {found.index: found for found in (check and check.passages) or ()}
    for index, piece in enumerate(case.evidence):
        if piece.in_use:
            row = dict(piece) | {"passage": index + 1}
            found = findings.get(index)
            yield (row | dict(found) | _probabilities(found.probabilities)) if found else row


class _Accounts:
    """An account goes by its id, unless two platforms give that id to different people."""

    def __init__(self, threads: Sequence[Thread]) -> None:
        self._cases = [thread.case for thread in threads if isinstance(thread.case, Cascade)]
        pairs = {(case.platform, post.user) for case in self._cases for post in case.posts}
        self._platforms = Counter(user for _, user in pairs)

    def name(self, case: Cascade, user: str | None) -> str | None:
        is_shared = user and case.platform and self._platforms[user] > 1
        return f"{case.platform}:{user}" if is_shared else user

    def rows(self, posts: Sequence[Row]) -> list[Row]:
        rows: dict[str | None, Row] = defaultdict(dict)
        for case in self._cases:
            profiles = {user.id: user for user in case.users}
            for user in case.account_names():
                profile = profiles.get(user, User(id=user)).model_dump(exclude_defaults=True)
                rows[self.name(case, user)] |= profile | {"platform": case.platform}
        written = Counter(post["account"] for post in posts)
        joined = Counter(name for name, _ in {(own["account"], own["thread"]) for own in posts})
        return [
            row | {"account": name, "posts": written[name], "threads": joined[name]}
            for name, row in rows.items()
        ]


def _add_own_columns(posts: pd.DataFrame, cells: Sequence[Mapping[str, str]]) -> None:
    for name in dict.fromkeys(name for own in cells for name in own):
        column, title = pd.Series([own.get(name) for own in cells], dtype="string"), name
        while title in posts:
            title += " (yours)"
        is_numeric = all(map(_PLAIN_NUMBER.fullmatch, column.dropna()))
        posts[title] = pd.to_numeric(column) if is_numeric else column


def _about(data: Dataset, settings: Mapping[str, object]) -> dict[str, str]:
    about: dict[str, object] = {"rumorcore": __version__}
    about["pseudonyms"] = "yes" if data.mask else "no"
    for result in data.results:
        if isinstance(result, Prediction):
            versions = result.versions | (result.claim.versions if result.claim else {})
            about |= {f"model {name}": digest for name, digest in versions.items()}
    return {name: str(value) for name, value in (about | dict(settings)).items() if value}


@cache
def _dictionary() -> dict[str, dict[str, dict[str, str]]]:
    entries: dict[str, dict[str, dict[str, str]]] = defaultdict(dict)
    lines = Path(__file__).with_name("dictionary.csv").read_text("utf-8").splitlines()
    for entry in csv.DictReader(lines):
        entries[entry["table"]][entry["column"]] = entry
    return dict(entries)


def _entry(table: str, column: str) -> dict[str, str]:
    return next(own for name, own in _dictionary()[table].items() if fnmatchcase(column, name))


def _columns(table: str, named: Iterable[str]) -> list[str]:
    """In the dictionary's order. `named` are those that stand for a class or a model."""
    named = list(dict.fromkeys(named))
    return [
        column
        for listed in _dictionary()[table]
        for column in (named if "*" in listed else [listed])
        if fnmatchcase(column, listed)
    ]
