"""The labelled replies that train and test the stance reader."""

import csv
import hashlib
import json
import lzma
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from rumorcore.core import Cascade
from rumorcore.core.settings import load_settings
from rumorcore.training.corpora.catalog import locate
from rumorcore.training.corpora.corpus import event_folds
from rumorcore.training.corpora.pheme import FOLLOWS_FOLDER, read_folder
from rumorcore.training.labelled_replies import LabelledThread, rumoureval_threads, story_of
from rumorcore.training.splits import FOLDS
from train.common import corpus
from train.corpora import WEIBO

DATA = Path(__file__).parents[1] / "data"
RUMOUREVAL, BELIEF, GERMAN, RUSSIAN = "rumoureval", "belief", "german", "russian"
REAL, IN_CONTEXT, CHINESE = "model-labelled", "model-labelled-in-context", "model-labelled-weibo"
WRITTEN, WRITTEN_OTHER, KEPT_OUT = "model-written", "model-written-other-languages", "kept-out"
TITLES = {
    RUMOUREVAL: "RumourEval, crowd-labelled",
    BELIEF: "On US politics with no source, by two coders",
    REAL: "Real, model-labelled",
    IN_CONTEXT: "Real, model-labelled in their conversations",
    CHINESE: "Weibo, model-labelled in their conversations",
    GERMAN: "German, crowd-labelled (test only)",
    RUSSIAN: "Russian, by its collectors (test only)",
    WRITTEN: "Model-written in English",
    WRITTEN_OTHER: "Model-written in other languages",
    KEPT_OUT: "Model-written, kept out (test only)",
}
_GERMAN_STANCES = {
    "agreed": "support",
    "disagreed": "deny",
    "appeal-for-more-information": "query",
    "comment": "comment",
}
Row = dict[str, Any]


def fold_of(story: str) -> int:
    """An event's fixed fold or, for any other story, one that its name decides."""
    return event_folds().get(story, int(hashlib.sha256(story.encode()).hexdigest(), 16) % FOLDS)


@cache
def training_threads() -> list[LabelledThread]:
    in_context = sorted((DATA / "stances-in-context").glob("*.csv"))
    return [
        *(_thread(row, WRITTEN if row["language"] == "en" else WRITTEN_OTHER) for row in written()),
        *_listed([DATA / "reply-stances.csv"], REAL),
        *_listed(in_context, IN_CONTEXT),
        *(_thread(row, BELIEF) for row in _rows(locate("belief"))),
        *rumoureval_threads(locate("rumoureval")),
    ]


def test_threads() -> list[LabelledThread]:
    """Those that are only ever scored."""
    return [
        *_german_threads(),
        *(_thread(row, RUSSIAN) for row in _rows(locate("ru-stance"))),
        *(_thread(row, KEPT_OUT) for row in kept_out()),
    ]


def stories_of(name: str) -> set[str]:
    return set(map(story_of, corpus(name).cases))


def written() -> list[Row]:
    return [row for path in sorted((DATA / "threads").glob("*.jsonl")) for row in _rows(path)]


def kept_out() -> list[Row]:
    return _rows(DATA / "kept-out" / "threads.jsonl")


def cascade_of(row: Row) -> Cascade:
    fields: dict[str, Any] = {key: row.get(key) for key in ("id", "label", "event", "posts")}
    return Cascade(**fields)


def languages() -> list[str]:
    """Of the written replies, commonest first."""
    return [code for code, _ in Counter(row["language"] for row in written()).most_common()]


def digest(name: str) -> str:
    """Of one set's labelled replies, with their texts."""
    rows = [
        (post.text, thread.stances[post.id])
        for thread in training_threads()
        for post in thread.cascade.posts
        if thread.source == name and post.id in thread.stances
    ]
    return hashlib.sha256(json.dumps(rows).encode()).hexdigest()


def _rows(path: Path) -> list[Row]:
    content = lzma.decompress(path.read_bytes()) if path.suffix == ".xz" else path.read_bytes()
    return [json.loads(line) for line in content.splitlines()]


def _thread(row: Row, name: str) -> LabelledThread:
    stances = {str(post["id"]): post["stance"] for post in row["posts"][1:] if post.get("stance")}
    return LabelledThread(cascade_of(row), stances, name)


def _listed(tables: Iterable[Path], name: str) -> list[LabelledThread]:
    """Real replies, whose model-labelled stances are listed by id."""
    labels: dict[str, dict[str, dict[str, str]]] = defaultdict(lambda: defaultdict(dict))
    for table in tables:
        for row in csv.DictReader(table.read_text("utf-8").splitlines()):
            labels[row["corpus"]][row["thread"]][row["post"]] = row["stance"]
    # covid-threads gives some threads twice, under one id.
    return [
        LabelledThread(case, threads.pop(case.id), CHINESE if source == WEIBO else name).pruned()
        for source, threads in labels.items()
        for case in corpus(source).cases
        if isinstance(case, Cascade) and case.id in threads
    ]


def _german_threads() -> list[LabelledThread]:
    folder = load_settings().data / FOLLOWS_FOLDER
    lines = (folder / "annotations" / "de-scheme-annotations.json").read_bytes().splitlines()
    rows = [json.loads(line) for line in lines if line.startswith(b"{")]
    stances = {
        row["tweetid"]: _GERMAN_STANCES[row["responsetype-vs-source"]]
        for row in rows
        if "responsetype-vs-source" in row
    }
    return [
        LabelledThread(
            case, {post.id: stances[post.id] for post in case.posts if post.id in stances}, GERMAN
        )
        for case in read_folder(folder / "threads" / "de")
    ]
