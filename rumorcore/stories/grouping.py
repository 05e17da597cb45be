"""Threads grouped by what their source posts say."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime

import numpy as np

from rumorcore.backends.bases import Bases
from rumorcore.backends.encoder import DEFAULT_ENCODER
from rumorcore.backends.transformer import Progress
from rumorcore.core import Case
from rumorcore.stories.linkage import BLOCK, link
from rumorcore.stories.similarity import vectors_of
from rumorcore.stories.story import COARSEST, THRESHOLD
from rumorcore.stories.threads import Thread, threads_of


class Grouping:
    """Copies of a post count once, and the order of the threads does not matter."""

    def __init__(
        self,
        threads: Sequence[Thread],
        bases: Bases,
        progress: Progress | None = None,
        block: int = BLOCK,
    ) -> None:
        self._threads = threads
        times: dict[str, list[datetime]] = defaultdict(list)
        for thread in threads:
            if thread.wording:
                times[thread.wording] += filter(None, [thread.source.time])
        wordings = sorted(times)
        self._rows = {wording: row for row, wording in enumerate(wordings)}
        if wordings:
            self._meanings = bases.encoder(DEFAULT_ENCODER).encode(wordings, progress).vectors
            earliest = [min(times[wording], default=None) for wording in wordings]
            self._dendrogram = link(vectors_of(wordings, self._meanings, earliest), COARSEST, block)

    def groups(self, threshold: float) -> list[list[Thread]]:
        """Posts with no words, such as a bare link, are grouped only with their copies."""
        numbers = self._dendrogram.cut(threshold).tolist() if self._rows else []
        groups: dict[object, list[Thread]] = defaultdict(list)
        for thread in self._threads:
            if thread.wording:
                groups[numbers[self._rows[thread.wording]]].append(thread)
            else:
                groups[thread.case.wording.strip() or thread].append(thread)
        return list(groups.values())

    def typical(self, threads: Sequence[Thread]) -> Thread:
        """The one nearest in meaning to all of them and, of equals, the earliest."""
        worded = [thread for thread in threads if thread.wording]
        if len(worded) < 2:
            return (worded or threads)[0]
        worded.sort(key=lambda own: (own.source.time is None, own.source.time or 0, own.key))
        meanings = self._meanings[[self._rows[thread.wording] for thread in worded]]
        return worded[int(np.argmax((meanings @ meanings.mean(axis=0)).round(4)))]


def group_numbers(cases: Sequence[Case], bases: Bases) -> list[int]:
    """Each case's story, as a number, at the default threshold."""
    threads = threads_of(cases)
    groups = Grouping(threads, bases).groups(THRESHOLD)
    numbers = {thread: number for number, group in enumerate(groups) for thread in group}
    return [numbers[thread] for thread in threads]
