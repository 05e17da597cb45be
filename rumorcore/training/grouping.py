"""Events for cases that have none: groups of like stories, which are then held out whole."""

from collections.abc import Sequence

from rumorcore.backends.bases import Bases
from rumorcore.core import Case
from rumorcore.core.errors import InputError
from rumorcore.stories.grouping import group_numbers
from rumorcore.training.examples import Examples
from rumorcore.training.splits import cross_validation


def stories_of(cases: Sequence[Case], bases: Bases) -> list[str]:
    """A name for each case's story."""
    return [f"story {number}" for number in group_numbers(cases, bases)]


def with_stories(examples: Examples, bases: Bases) -> Examples:
    """As they are, if they have events or official folds, or if their stories are too few."""
    has_folds = any(fold is not None for fold in examples.official_folds)
    if has_folds or all(case.event for case in examples.cases):
        return examples
    grouped = examples.with_stories(stories_of(examples.cases, bases))
    try:
        splits = cross_validation(grouped, "event")
    except InputError:
        return examples
    can_train = all(len(set(grouped.targets[split.train].tolist())) > 1 for split in splits)
    return grouped if can_train else examples
