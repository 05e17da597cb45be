"""Which cases train a model, which validate it, and which score it."""

import warnings
from typing import Literal, NamedTuple

import numpy as np
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold

from rumorcore.core.errors import InputError
from rumorcore.training.corpora.corpus import VALIDATION_FOLD, event_folds
from rumorcore.training.examples import Examples

Folds = Literal["official", "random", "event"]
FOLDS = 5
# The validation fold of each scored fold. Fold 3 is the smallest with enough of every class, which
# leaves most to train on. Fold 2 never validates: it has only 8 false PHEME threads.
_VALIDATION_FOLDS = (3, 3, 3, 4, 3)
_FEWEST_CASES = 12


class Split(NamedTuple):
    train: np.ndarray
    validation: np.ndarray
    test: np.ndarray


def has_fixed_folds(examples: Examples) -> bool:
    """Whether the data is PHEME, twitter-threads or both, whose event folds are given."""
    return {corpus.name for corpus in examples.corpora} <= {"pheme", "twitter-threads"} and set(
        examples.events.tolist()
    ) <= event_folds().keys()


def fixed_folds(examples: Examples) -> np.ndarray:
    return np.array([event_folds()[event] for event in examples.events.tolist()])


def cross_validation(examples: Examples, kind: Folds, seed: int = 0) -> list[Split]:
    """Five splits. Each validates on a part of what is not scored."""
    rows = np.arange(len(examples))
    if kind == "event" and has_fixed_folds(examples):
        fold = fixed_folds(examples)
        return [
            Split(
                rows[(fold != k) & (fold != validation)], rows[fold == validation], rows[fold == k]
            )
            for k, validation in enumerate(_VALIDATION_FOLDS)
        ]
    if kind == "official":
        if all(fold is None for fold in examples.official_folds):
            raise InputError("This data has no official folds. Use --folds random or event.")
        fold = np.array([FOLDS if fold is None else fold for fold in examples.official_folds])
        tests = [rows[fold == k] for k in range(FOLDS)]
        if (validation := rows[fold == VALIDATION_FOLD]).size:
            return [
                Split(np.setdiff1d(rows, [*validation, *test]), validation, test) for test in tests
            ]
    elif kind == "event" and not examples.has_events:
        raise InputError(
            "No case has an 'event', and the cases tell too few distinct stories. Add events, or "
            "use --folds random."
        )
    else:
        tests = _parts(examples, rows, FOLDS, kind == "event", seed)
    splits = []
    for test in tests:
        rest = np.setdiff1d(rows, test)
        validation = _most_varied_part(
            examples, rest, 6 if kind == "event" else 10, kind == "event", seed
        )
        splits.append(Split(np.setdiff1d(rest, validation), validation, test))
    return splits


def has_official_folds(examples: Examples) -> bool:
    return VALIDATION_FOLD in examples.official_folds and None not in examples.official_folds


def splits_by_event(examples: Examples) -> bool:
    """Three events are the fewest that can train, validate and score."""
    return examples.has_events and len(set(examples.events.tolist())) >= 3


def single_split(examples: Examples, seed: int = 0, test_parts: int = 7) -> Split:
    """One of `test_parts` scores, and a sixth of the rest validates. Events stay whole."""
    if has_official_folds(examples):
        return cross_validation(examples, "official", seed)[0]
    by_event, rows = splits_by_event(examples), np.arange(len(examples))
    if by_event and has_fixed_folds(examples):
        return cross_validation(examples, "event")[0]
    test = _most_varied_part(examples, rows, test_parts, by_event, seed)
    rest = np.setdiff1d(rows, test)
    validation = _most_varied_part(examples, rest, 6, by_event, seed)
    train = np.setdiff1d(rest, validation)
    if len(set(examples.targets[train].tolist())) < 2:
        raise InputError(
            "With some events held out, only one class is left to train on. Add more events."
        )
    return Split(train, validation, test)


def _most_varied_part(
    examples: Examples, rows: np.ndarray, parts: int, by_event: bool, seed: int
) -> np.ndarray:
    """The part that has most classes while leaving every class in the rest."""
    if by_event:
        parts = min(parts, len(set(examples.events[rows].tolist())))

    def rank(part: np.ndarray) -> tuple[int, int, float]:
        left, taken = (set(examples.targets[r].tolist()) for r in (np.setdiff1d(rows, part), part))
        return len(left), len(taken), -abs(len(part) - len(rows) / parts)

    return max(_parts(examples, rows, parts, by_event, seed), key=rank)


def _parts(
    examples: Examples, rows: np.ndarray, parts: int, by_event: bool, seed: int
) -> list[np.ndarray]:
    if len(examples) < _FEWEST_CASES:
        raise InputError(f"{len(examples)} labelled cases are too few. A few hundred work well.")
    if by_event and len(set(examples.events[rows].tolist())) < max(parts, 2):
        raise InputError(f"There are too few events to make {parts} folds. Use --folds random.")
    parts = max(2, min(parts, np.bincount(examples.targets[rows]).max()))
    splitter = (StratifiedGroupKFold if by_event else StratifiedKFold)(
        parts, shuffle=True, random_state=seed
    )
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The least populated class")
        groups = examples.events[rows] if by_event else None
        found = splitter.split(rows, examples.targets[rows], groups)
        return [rows[part] for _, part in found if len(part)]
