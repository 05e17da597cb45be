"""The threads that train and test the default thread models: a sample of each corpus."""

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
_FIRST_WEIBO_YEAR = 2012


class Sample(NamedTuple):
    threads: int
    """The most of one label, drawn at random. In PHEME it is the most of one label in one event."""
    posts: int
    """Each thread keeps its earliest."""


# Encoding is most of the cost, and a large event's further threads teach little.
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
def thread_examples() -> Examples:
    return Examples([sampled(name) for name in SAMPLES])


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
