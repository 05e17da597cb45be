"""The threads that train and test the default thread models."""

import random
from collections import defaultdict
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from rumorcore.core import Cascade
from rumorcore.training.corpora import Corpus
from rumorcore.training.examples import Examples
from train.common import corpus

WEIBO = "weibo"
ENGLISH = ("pheme", "twitter-threads", "covid-threads")
NAMES = (*ENGLISH, WEIBO)
_FIRST_WEIBO_YEAR = 2012


class Sample(NamedTuple):
    threads: int
    """The most of one label, drawn at random. In PHEME it is the most of one label in one event."""
    posts: int
    """Each thread keeps its earliest."""


# Networks trained on the whole corpora do no better on a corpus left out.
SAMPLES = {
    "pheme": Sample(80, 30),
    "twitter-threads": Sample(500, 50),
    "covid-threads": Sample(150, 25),
    WEIBO: Sample(650, 24),
}


@cache
def sampled(name: str) -> Corpus:
    groups = defaultdict(list)
    for case in threads_of(name):
        groups[case.label, case.event if name == "pheme" else None].append(case)
    most, chance = SAMPLES[name], random.Random(0)
    cases = [
        case.model_copy(update={"posts": case.posts[: most.posts]})
        for group in groups.values()
        for case in chance.sample(group, min(len(group), most.threads))
    ]
    return replace(corpus(name), cases=list(cases))


@cache
def training_examples() -> Examples:
    return Examples([sampled(name) for name in NAMES])


@cache
def scored_examples() -> Examples:
    """Whole, since a sample's even mix of labels flatters. Only Weibo is too slow to encode."""
    return Examples([*map(corpus, ENGLISH), sampled(WEIBO)])


def threads_of(name: str) -> list[Cascade]:
    """In Weibo, a missing profile gives away a false thread, and an early date a non-rumor."""
    threads = [case for case in corpus(name).cases if isinstance(case, Cascade)]
    if name != WEIBO:
        return threads
    return [
        case.model_copy(update={"users": []})
        for case in threads
        if case.source.time and case.source.time.year >= _FIRST_WEIBO_YEAR
    ]
