"""The labelled replies that train and test the stance reader."""

import csv
import hashlib
import json
from collections import Counter, defaultdict
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from rumorcore.core import Cascade
from rumorcore.training.corpora.catalog import data_folder, locate
from rumorcore.training.corpora.corpus import event_folds
from rumorcore.training.corpora.pheme import FOLLOWS_FOLDER, read_folder
from rumorcore.training.fitter import Fitter
from rumorcore.training.labelled_replies import LabelledThread, rumoureval_threads
from rumorcore.training.splits import FOLDS
from rumorcore.training.stance_source import StanceHeads
from train.common import corpus, fitter

CORPORA = ("pheme", "twitter-threads", "covid-threads")
DATA = Path(__file__).parents[1] / "data"
RUMOUREVAL, REAL, WRITTEN, WRITTEN_OTHER, GERMAN = (
    "rumoureval",
    "model-labelled",
    "model-written",
    "model-written-other-languages",
    "german",
)
SETS = (RUMOUREVAL, REAL, GERMAN, WRITTEN, WRITTEN_OTHER)
_GERMAN_STANCES = {
    "agreed": "support",
    "disagreed": "deny",
    "appeal-for-more-information": "query",
    "comment": "comment",
}


def fold_of(story: str) -> int:
    """An event's fixed fold or, for any other story, one that its name decides."""
    return event_folds().get(story, int(hashlib.sha256(story.encode()).hexdigest(), 16) % FOLDS)


@cache
def thread_fitter() -> Fitter:
    """Where stories are held out, it fits the quick pass on all the other labelled replies."""
    return replace(fitter(), stance=StanceHeads(fitter().encoder, training_threads))


@cache
def training_threads() -> list[LabelledThread]:
    return [*written_threads(), *real_threads(), *rumoureval_threads(locate("rumoureval"))]


def real_threads() -> list[LabelledThread]:
    """Real replies, whose stances are model-labelled."""
    labels: dict[str, dict[str, dict[str, str]]] = defaultdict(lambda: defaultdict(dict))
    with (DATA / "reply-stances.csv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            labels[row["corpus"]][row["thread"]][row["post"]] = row["stance"]
    # covid-threads gives some threads twice, under one id.
    return [
        LabelledThread(case, threads.pop(case.id), REAL)
        for name, threads in labels.items()
        for case in corpus(name).cases
        if isinstance(case, Cascade) and case.id in threads
    ]


def written_threads() -> list[LabelledThread]:
    return [
        LabelledThread(
            Cascade(id=row["id"], label=row["label"], posts=row["posts"]),
            {post["id"]: post["stance"] for post in row["posts"][1:]},
            WRITTEN if row["language"] == "en" else WRITTEN_OTHER,
        )
        for row in _written_rows()
    ]


def _written_rows() -> list[dict[str, Any]]:
    paths = sorted((DATA / "threads").glob("*.jsonl"))
    return [json.loads(line) for path in paths for line in path.read_bytes().splitlines()]


def languages() -> list[str]:
    """Of the training replies, commonest first."""
    return [code for code, _ in Counter(row["language"] for row in _written_rows()).most_common()]


def digest(name: str) -> str:
    """Of one set's labelled replies, with their texts."""
    rows = [
        (post.text, thread.stances[post.id])
        for thread in training_threads()
        for post in thread.cascade.posts
        if thread.source == name and post.id in thread.stances
    ]
    return hashlib.sha256(json.dumps(rows).encode()).hexdigest()


def german_threads() -> list[LabelledThread]:
    """PHEME's crowd-labelled German replies, which are only ever scored."""
    folder = data_folder() / FOLLOWS_FOLDER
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
