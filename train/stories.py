"""Measures the grouping into stories, with each threshold chosen on other events."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import mean

import numpy as np

from rumorcore.backends.bases import Bases
from rumorcore.backends.cache import DiskCache
from rumorcore.core import Cascade
from rumorcore.core.fields import NON_RUMOR
from rumorcore.ingest.platforms.thread_folders import read_threads
from rumorcore.ingest.report import Report
from rumorcore.stories.grouping import Grouping
from rumorcore.stories.linkage import BLOCK
from rumorcore.stories.story import THRESHOLD
from rumorcore.stories.threads import threads_of
from rumorcore.training.corpora.catalog import locate
from rumorcore.training.corpora.corpus import event_folds
from train.common import corpus, write_result

THRESHOLDS = [round(0.2 + 0.01 * step, 2) for step in range(41)]
SMOOTHED_OVER = 5
"""One join of two large groups makes a score jump, so neighbouring thresholds are averaged."""
FEWEST_RUMORS = 100
"""PHEME's two smaller events have one and three stories. They are scored, but choose nothing."""
SMALL_BLOCK = 80


@dataclass
class Scores:
    """B-cubed precision and recall of each post, as [thresholds, posts]."""

    precision: np.ndarray
    recall: np.ndarray

    def f1(self, posts: np.ndarray | slice = slice(None)) -> np.ndarray:
        return _f1(self.precision[:, posts].mean(axis=1), self.recall[:, posts].mean(axis=1))


def _f1(precision: np.ndarray, recall: np.ndarray) -> np.ndarray:
    return 2 * precision * recall / (precision + recall)


def b_cubed(truth: Sequence[object], found: Sequence[object]) -> tuple[np.ndarray, np.ndarray]:
    """For each post: the share of its group that is its story, and of its story in its group."""

    def sizes(names: Sequence[object]) -> np.ndarray:
        _, inverse, counts = np.unique(
            list(map(str, names)), return_inverse=True, return_counts=True
        )
        return counts[inverse]

    shared = sizes(list(zip(truth, found, strict=True)))
    return shared / sizes(found), shared / sizes(truth)


def scores_of(cases: Sequence[Cascade], encoder: Bases, block: int = BLOCK) -> Scores:
    """Against each case's `event`."""
    threads = threads_of(cases)
    grouping, rows = Grouping(threads, encoder, block=block), []
    for threshold in THRESHOLDS:
        found = {own: at for at, group in enumerate(grouping.groups(threshold)) for own in group}
        rows.append(b_cubed([case.event for case in cases], [found[own] for own in threads]))
    return Scores(*np.array(rows).swapaxes(0, 1))


def pheme_events() -> dict[str, list[Cascade]]:
    """Each event's rumors, without their replies, and with the annotated story as `event`."""
    root, events = locate("pheme"), {}
    for folder in sorted(root.glob("*-all-rnr-threads")):
        cases = []
        for path in sorted(folder.glob("rumours/*/annotation.json")):
            files = {f"{path.parent}/": [f"source-tweets/{path.parent.name}.json"]}
            (case,) = read_threads(files, lambda name: (root / name).read_bytes(), Report())
            assert isinstance(case, Cascade)
            cases.append(case.replace(event=json.loads(path.read_bytes())["category"]))
        events[folder.name.removesuffix("-all-rnr-threads")] = cases
    return events


def without_times(case: Cascade) -> Cascade:
    return case.replace(posts=[case.source.model_copy(update={"time": None})])


def main() -> None:
    encoder, events = Bases(cache=DiskCache()), pheme_events()
    threads = [case for case in corpus("twitter-threads").cases if isinstance(case, Cascade)]
    rumors = [case for case in threads if case.label != NON_RUMOR]
    folds = np.array([event_folds()[str(case.event)] for case in rumors])
    twitter = scores_of(rumors, encoder)
    pheme = {name: scores_of(cases, encoder).f1() for name, cases in events.items()}
    large = [name for name, cases in events.items() if len(cases) >= FEWEST_RUMORS]

    def chosen(without_fold: int | None) -> int:
        """The best threshold for the sum of the two corpora's scores, outside one fold."""
        others = [pheme[name] for name in large if event_folds()[name] != without_fold]
        total = np.mean(others, axis=0) + twitter.f1(folds != without_fold)
        return int(np.convolve(total, np.ones(SMOOTHED_OVER), "same").argmax())

    by_post = np.array([chosen(fold) for fold in range(folds.max() + 1)])[folds]
    at_chosen = by_post, np.arange(len(rumors))
    held_out = _f1(twitter.precision[at_chosen].mean(), twitter.recall[at_chosen].mean())
    by_event = {}
    for name, cases in events.items():
        at, stories = chosen(event_folds()[name]), [case.event for case in cases]
        one_group = _f1(*np.mean(b_cubed(stories, [0] * len(cases)), axis=1))
        untimed = scores_of(list(map(without_times, cases)), encoder).f1()
        by_event[name] = {
            "posts": len(cases),
            "stories": len(set(stories)),
            "threshold": THRESHOLDS[at],
            "f1": round(pheme[name][at], 3),
            "without_times": round(untimed[at], 3),
            "one_group": round(float(one_group), 3),
        }
    every = [*rumors, *(case for cases in events.values() for case in cases)]
    shipped = THRESHOLDS.index(THRESHOLD)
    exact, in_blocks = (
        round(scores_of(every, encoder, block).f1()[shipped], 3)
        for block in (len(every), SMALL_BLOCK)
    )
    result = {
        "threshold": THRESHOLDS[chosen(None)],
        "twitter-threads": {
            "posts": len(rumors),
            "stories": len({case.event for case in rumors}),
            "f1": round(float(held_out), 3),
        },
        "pheme": by_event,
        "pheme_large": {
            key: round(mean(by_event[name][key] for name in large), 3)
            for key in ("f1", "without_times", "one_group")
        },
        "blocks": {"posts": len(every), "block": SMALL_BLOCK, "exact": exact, "f1": in_blocks},
    }
    write_result("stories", result)


if __name__ == "__main__":
    main()
