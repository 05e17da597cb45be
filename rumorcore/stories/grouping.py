"""Threads grouped by what their source posts say."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime

import numpy as np

from rumorcore.backends.bases import Bases
from rumorcore.backends.transformer import Progress
from rumorcore.core import Case
from rumorcore.stories.linkage import BLOCK, Dendrogram, link
from rumorcore.stories.similarity import Method, Similarity
from rumorcore.stories.story import COARSEST, THRESHOLD
from rumorcore.stories.threads import Thread, threads_of


class Grouping:
    """Copies of a post count once, and the order of the threads does not matter."""

    def __init__(
        self, threads: Sequence[Thread], bases: Bases, progress: Progress | None = None
    ) -> None:
        self._threads = threads
        times: dict[str, list[datetime]] = defaultdict(list)
        for thread in threads:
            if thread.wording:
                times[thread.wording] += filter(None, [thread.source.time])
        wordings = sorted(times)
        self._rows = {wording: row for row, wording in enumerate(wordings)}
        self._dendrogram: Dendrogram | None = None
        if wordings:
            earliest = [min(times[wording], default=None) for wording in wordings]
            self._similarity = Similarity(wordings, earliest, bases, progress)

    def link(self, method: Method, block: int = BLOCK) -> Dendrogram:
        self._dendrogram = link(self._similarity.vectors(method), COARSEST, block)
        return self._dendrogram

    def numbers(self, threshold: float) -> list[int]:
        """Each thread's group. Posts with no words, such as a bare link, join only their copies."""
        cut = (
            (self._dendrogram or self.link(Method())).cut(threshold).tolist() if self._rows else []
        )
        names = (
            cut[self._rows[own.wording]] if own.wording else own.case.wording.strip() or own
            for own in self._threads
        )
        numbers: dict[object, int] = {}
        return [numbers.setdefault(name, len(numbers)) for name in names]

    def groups(self, threshold: float) -> list[list[Thread]]:
        groups: dict[int, list[Thread]] = defaultdict(list)
        for thread, number in zip(self._threads, self.numbers(threshold), strict=True):
            groups[number].append(thread)
        return list(groups.values())

    def typical(self, threads: Sequence[Thread]) -> Thread:
        """The one nearest in meaning to all of them and, of equals, the earliest."""
        worded = [thread for thread in threads if thread.wording]
        if len(worded) < 2:
            return (worded or threads)[0]
        worded.sort(key=lambda own: (own.source.time is None, own.source.time or 0, own.key))
        centrality = self._similarity.centrality([self._rows[own.wording] for own in worded])
        return worded[int(np.argmax(centrality.round(4)))]


def group_numbers(cases: Sequence[Case], bases: Bases) -> list[int]:
    """Each case's story, as a number, at the default threshold."""
    return Grouping(threads_of(cases), bases).numbers(THRESHOLD)
