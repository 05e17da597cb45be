"""Labelled cases from one or more corpora, as the arrays that training needs."""

import copy
from collections import Counter
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from rumorcore.core import Case
from rumorcore.core.errors import InputError
from rumorcore.core.fields import CASCADE_LABELS, NON_RUMOR
from rumorcore.training.corpora import Corpus


class Examples:
    """Unlabelled cases are left out."""

    def __init__(self, corpora: Sequence[Corpus], labels: Sequence[str] | None = None) -> None:
        self.corpora = list(corpora)
        labelled = [(corpus, case) for corpus in corpora for case in corpus.cases if case.label]
        if not labelled:
            raise InputError(
                "No case has a label. Give each a 'label', or join a table of them with --labels."
            )
        self.cases: list[Case] = [case for _, case in labelled]
        self.corpus = np.array([corpus.name for corpus, _ in labelled])
        self.official_folds = [corpus.folds.get(case.id or "") for corpus, case in labelled]
        # A case with no event is a story of its own.
        self.events = np.array([c.event or f"case {at}" for at, c in enumerate(self.cases)])
        self.has_events = any(case.event for case in self.cases)
        self.is_grouped = False

        written = [str(case.label) for case in self.cases]
        self.labels = list(labels or _class_names(written))
        number = {label.casefold(): at for at, label in enumerate(self.labels)}
        if unknown := sorted({label for label in written if label.casefold() not in number}):
            raise InputError(
                f"The data has the label '{unknown[0]}', but the model's classes are "
                f"{', '.join(self.labels)}."
            )
        self.targets = np.array([number[label.casefold()] for label in written])

    def __len__(self) -> int:
        return len(self.cases)

    def with_stories(self, stories: Sequence[str]) -> "Examples":
        """The same cases, where each that has no event takes its story as one."""
        grouped = copy.copy(self)
        grouped.events = np.array([c.event or s for c, s in zip(self.cases, stories, strict=True)])
        grouped.has_events = grouped.is_grouped = True
        return grouped

    def check_trainable(self, reads: str) -> None:
        self.check_kind(reads)
        if len(self.labels) < 2:
            raise InputError(
                f"Every case has the label '{self.labels[0]}'. Training needs at least two classes."
            )

    def check_kind(self, reads: str) -> None:
        for case in self.cases:
            if case.kind != reads:
                raise InputError(
                    f"This model reads {reads}s, but the data has {case.kind}s. "
                    "Choose a model for them, or other data."
                )

    def weights(self, rows: np.ndarray, weighting: str) -> np.ndarray:
        """Each corpus and class gets its share of the total; "events" also damps large events."""
        weights = np.ones(len(rows))
        if weighting == "none":
            return weights
        if weighting == "events":
            _, event, sizes = np.unique(self.events[rows], return_inverse=True, return_counts=True)
            weights /= np.sqrt(sizes[event])
        for corpus in np.unique(self.corpus[rows]):
            # Non-rumor weighs as much as the corpus's classes of rumor together.
            rumors = (self.known[self.corpus == corpus][0] & self._is_rumor).sum()
            shares = np.where(self._is_rumor, self._is_rumor.sum() / rumors, self._is_rumor.sum())
            for target, share in enumerate(shares.tolist()):
                group = (self.corpus[rows] == corpus) & (self.targets[rows] == target)
                if group.any():
                    weights[group] *= share / weights[group].sum()
        return weights / weights.mean()

    @cached_property
    def _is_rumor(self) -> np.ndarray:
        return np.array([label != NON_RUMOR for label in self.labels])

    @cached_property
    def known(self) -> np.ndarray:
        """[cases, classes]: the classes that each case is asked to choose between.

        A corpus of rumors alone teaches only a rumor's class, and one whose rumors are all false
        teaches only rumor or not. Asked more, a model would learn to spot the corpus.
        """
        known, is_rumor = np.ones((len(self), len(self.labels)), dtype=bool), self._is_rumor
        if len(self.labels) < 3 or is_rumor.all():
            return known
        classes = np.arange(len(self.labels))
        found = {n: np.isin(classes, self.targets[self.corpus == n]) for n in set(self.corpus)}
        if any(own[~is_rumor].all() and own[is_rumor].sum() > 1 for own in found.values()):
            for name, own in found.items():
                if not own[~is_rumor].all():
                    known[self.corpus == name] = is_rumor
                elif own[is_rumor].sum() == 1:
                    known[self.corpus == name] = own
        return known

    def topics(self, rows: np.ndarray) -> np.ndarray:
        """Each case's event among these rows, or -1.

        An event with one label only is left out: hiding it would hide its label.
        """
        pairs = set(zip(self.events[rows].tolist(), self.targets[rows].tolist(), strict=True))
        labels_of = Counter(event for event, _ in pairs)
        number = {e: at for at, e in enumerate(sorted(e for e, n in labels_of.items() if n > 1))}
        return np.array([number.get(event, -1) for event in self.events.tolist()])


def _class_names(written: list[str]) -> list[str]:
    """Names that differ only in letter case are one class, under its commonest spelling."""
    spelling = {name.casefold(): name for name, _ in reversed(Counter(written).most_common())}
    ours = [label for label in CASCADE_LABELS if label in spelling]
    return ours + sorted(name for key, name in spelling.items() if key not in ours)
