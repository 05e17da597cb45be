"""Measures the grouping into stories, with its constants chosen on other events."""

import csv
import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from rumorcore.backends.bases import Bases
from rumorcore.backends.cache import DiskCache
from rumorcore.core import Cascade, Post
from rumorcore.core.fields import NON_RUMOR
from rumorcore.ingest.platforms.thread_folders import read_threads
from rumorcore.ingest.report import Report
from rumorcore.stories.grouping import Grouping
from rumorcore.stories.linkage import BLOCK
from rumorcore.stories.similarity import Method
from rumorcore.stories.story import THRESHOLD
from rumorcore.stories.threads import threads_of
from rumorcore.training.corpora.catalog import locate
from rumorcore.training.corpora.corpus import event_folds
from rumorcore.training.corpora.pheme import FOLLOWS_FOLDER
from train.common import write_result

WRITTEN = Path(__file__).parent / "data" / "translated-rumors.tsv"
METHODS = [Method(*own, bonus=0) for own in product((0, 1), (0, 0.6), (0, 0.1))]
MULTILINGUAL = (0.45, 0.5, 0.55, 0.6, 0.65)
THRESHOLDS = [round(0.24 + 0.02 * step, 2) for step in range(15)]
FOLDS, NO_FOLD = 5, -1
FEWEST_RUMORS = 100
"""PHEME's two smaller events have one and three stories, and are left out."""
LARGEST_STORIES, HEADLINES_CHOSEN_ON, PERSIAN_CLAIMS, SMALL_BLOCK = 8, 70, 50, 80


class Scored(NamedTuple):
    """B-cubed precision and recall, as [2, settings, posts], and each post's fold."""

    scores: np.ndarray
    folds: np.ndarray

    def outside(self, fold: int | None) -> np.ndarray:
        """Each setting's F1."""
        return _f1(self.scores[:, :, self.folds != fold])

    def held_out(self, chosen: dict[int, int]) -> float:
        """The F1 with each post at the setting that was chosen outside its fold."""
        settings = [chosen[fold] for fold in self.folds]
        return round(float(_f1(self.scores[:, settings, np.arange(len(settings))])), 3)


def _f1(scores: np.ndarray) -> np.ndarray:
    precision, recall = scores.mean(axis=-1)
    return 2 * precision * recall / (precision + recall)


def b_cubed(truth: Sequence[Any], found: Sequence[Any]) -> tuple[np.ndarray, np.ndarray]:
    """For each post: the share of its group that is its story, and of its story in its group."""

    def sizes(names: Sequence[Any]) -> np.ndarray:
        return np.array(list(map(Counter(names).__getitem__, names)))

    shared = sizes(list(zip(truth, found, strict=True)))
    return shared / sizes(found), shared / sizes(truth)


def scored(
    cases: Sequence[Cascade],
    bases: Bases,
    methods: Iterable[Method],
    thresholds: Sequence[float] = (THRESHOLD,),
    block: int = BLOCK,
) -> Scored:
    """Against each case's `event`, at each method and threshold. Its `label` is its fold."""
    threads, rows = threads_of(cases), []
    grouping = Grouping(threads, bases)
    for method in methods:
        grouping.link(method, block)
        rows += [b_cubed([c.event for c in cases], grouping.numbers(own)) for own in thresholds]
    folds = [int(case.label or NO_FOLD) for case in cases]
    return Scored(np.array(rows).swapaxes(0, 1), np.array(folds))


def post(text: str, story: str, fold: int = NO_FOLD) -> Cascade:
    return Cascade(event=story, label=str(fold), posts=[Post(id="1", text=text)])


def records(name: str) -> list[dict[str, Any]]:
    return list(map(json.loads, locate(name).read_bytes().splitlines()))


def annotated(folder: Path, event: str) -> list[Cascade]:
    """A PHEME folder's source posts, with the annotated story as `event`."""
    cases = []
    for path in sorted(folder.glob("*/annotation.json")):
        files = {f"{path.parent}/": [f"source-tweets/{path.parent.name}.json"]}
        (case,) = read_threads(files, lambda name: Path(name).read_bytes(), Report())
        assert isinstance(case, Cascade)
        story = json.loads(path.read_bytes())["category"]
        cases.append(case.model_copy(update={"event": story, "label": str(event_folds()[event])}))
    return cases


def headlines(name: str) -> list[list[Cascade]]:
    """For each claim, the headlines about it."""
    claims = defaultdict(list)
    for record in records(name):
        if (piece := record["evidence"][0])["bearing"] != "neither":
            claims[record["event"]].append(piece["text"])
    return [[post(text, claim) for text in claims[claim]] for claim in sorted(claims)]


def main() -> None:
    bases, root = Bases(cache=DiskCache()), locate("pheme")
    names = [path.name.removesuffix("-all-rnr-threads") for path in root.glob("*-all-rnr-threads")]
    pheme = {own: annotated(root / f"{own}-all-rnr-threads/rumours", own) for own in sorted(names)}
    pheme = {name: cases for name, cases in pheme.items() if len(cases) >= FEWEST_RUMORS}
    twitter = [
        post(own["posts"][0]["text"], own["event"], event_folds()[own["event"]])
        for own in records("twitter-threads")
        if own["label"] != NON_RUMOR
    ]
    largest = dict(Counter(case.event for case in twitter).most_common(LARGEST_STORIES))
    news = headlines("headlines")
    mixed = {
        "twitter": twitter,
        "twitter_largest": [case for case in twitter if case.event in largest],
        "headlines_chosen_on": [*chain(*news[:HEADLINES_CHOSEN_ON])],
    }
    sets = pheme | mixed
    scores = {name: scored(cases, bases, METHODS, THRESHOLDS) for name, cases in sets.items()}

    def best(fold: int | None) -> int:
        """For the sum of two means: over the events, and over the mixed collections."""
        total = sum(
            np.mean([scores[n].outside(fold) for n in kind if any(scores[n].folds != fold)], axis=0)
            for kind in (pheme, mixed)
        )
        # One join of two large groups makes a score jump, so neighbouring thresholds are averaged.
        rows = np.reshape(total, (len(METHODS), -1))
        return int(np.argmax([np.convolve(row, np.ones(3), "same") for row in rows]))

    chosen = {fold: best(fold) for fold in range(FOLDS)}
    f1 = {name: own.held_out(chosen) for name, own in scores.items() if NO_FOLD not in own.folds}
    at, threshold = divmod(best(None), len(THRESHOLDS))
    method = METHODS[at]._replace(bonus=round(THRESHOLD - THRESHOLDS[threshold], 2))

    with WRITTEN.open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    topics = sorted({row["topic"] for row in rows})
    sets["written"] = [
        post(row["text"], f"{row['topic']} {row['rumor']}", topics.index(row["topic"]) % FOLDS)
        for row in rows
    ]
    methods = [method._replace(multilingual=weight) for weight in MULTILINGUAL]
    written = scored(sets["written"], bases, methods)
    f1["written"] = written.held_out({own: int(written.outside(own).argmax()) for own in chosen})
    method = methods[int(written.outside(None).argmax())]

    german = root.parent / FOLLOWS_FOLDER / "threads/de/germanwings-crash"
    persian = [own for own in headlines("fa-headlines") if len(own) >= 4][:PERSIAN_CLAIMS]
    others = {  # the posts that are scored, and those that they are grouped among
        "headlines": ([*chain(*news[HEADLINES_CHOSEN_ON:])], []),
        "persian": ([*chain(*persian)], []),
        "german": (annotated(german, "germanwings-crash"), pheme["germanwings-crash"]),
        "twitter_among_written": (twitter, sets["written"]),
    }
    for name, (cases, among) in others.items():
        sets[name], found = cases, scored(cases + among, bases, [method])
        f1[name] = round(float(_f1(found.scores[:, 0, : len(cases)])), 3)
    every = [*chain(*pheme.values())]
    blocks = [scored(every, bases, [method], block=own) for own in (len(every), SMALL_BLOCK)]
    result = {
        "method": method._asdict(),
        "sets": {
            name: {
                "posts": len(sets[name]),
                "stories": len({c.event for c in sets[name]}),
                "f1": own,
            }
            for name, own in f1.items()
        },
        "events": list(pheme),
        "blocks": {
            "posts": len(every),
            "block": SMALL_BLOCK,
            "f1": [round(float(own.outside(None)[0]), 3) for own in blocks],
        },
    }
    write_result("stories", result)


if __name__ == "__main__":
    main()
