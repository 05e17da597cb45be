"""The verdict as the replies arrive."""

from dataclasses import dataclass
from datetime import datetime
from itertools import accumulate

import numpy as np

from rumorcore.core import Cascade
from rumorcore.core.prediction import ModelVerdict
from rumorcore.verify.threads.ensemble import ThreadEnsemble
from rumorcore.verify.threads.variants import verdicts_on


@dataclass(frozen=True)
class Moment:
    posts: int
    """How many of the cascade's `posts`, from the first, had been made."""
    time: datetime | None
    verdict: ModelVerdict
    models: dict[str, ModelVerdict]


@dataclass(frozen=True)
class Timeline:
    moments: list[Moment]
    by_time: bool
    """False where some posts have no time, so that the moments go by order alone."""


def replay(ensemble: ThreadEnsemble, cascade: Cascade, moments: int) -> Timeline:
    present = [at for at, post in enumerate(cascade.posts) if not post.missing] or [0]
    known = [time for at in present if (time := cascade.posts[at].time)]
    by_time = len(known) == len(present)
    times: list[datetime | None] = [*accumulate(known, max)] if by_time else [None] * len(present)
    # Posts made in the same second arrive together.
    ends = [
        at
        for at in range(len(present))
        if not by_time or at + 1 == len(present) or times[at + 1] != times[at]
    ]
    if len(ends) > moments:  # early replies move a verdict most, so moments are closer there
        spaced = np.geomspace(len(ends), 1, max(moments, 1)).round().astype(int)
        ends = [ends[at - 1] for at in np.unique(spaced)]
    sizes = [present[end] + 1 for end in ends[:-1]] + [len(cascade.posts)]
    versions = (cascade.model_copy(update={"posts": cascade.posts[:size]}) for size in sizes)
    return Timeline(
        [
            Moment(size, times[end], *verdicts)
            for size, end, verdicts in zip(
                sizes, ends, verdicts_on(ensemble, versions), strict=True
            )
        ],
        by_time,
    )
