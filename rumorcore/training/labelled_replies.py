"""Threads in which some replies have a known stance, and those replies as training examples."""

import hashlib
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from rumorcore.backends.encoder import Encoder
from rumorcore.backends.transformer import Progress
from rumorcore.core import Cascade, Case
from rumorcore.models.stance import COMMENT, STANCES
from rumorcore.models.stance.head import PARENTS, SOURCE
from rumorcore.models.threads.encoded_posts import encode_posts
from rumorcore.models.threads.normalisation import normalize
from rumorcore.training.corpora.rumoureval import load_stances

_UNLABELLED_PARENT = (0.12, 0.15, 0.08, 0.65, 0.0)


class LabelledThread(NamedTuple):
    cascade: Cascade
    stances: dict[str, str]
    """By reply id."""
    source: str
    """The name of the set of labels."""

    def pruned(self) -> "LabelledThread":
        """With only the labelled replies and the posts above them, which are all that is read."""
        needed: set[str | None] = {self.cascade.source.id, *self.stances}
        for post in reversed(self.cascade.posts):
            if post.id in needed:
                needed.add(post.parent)
        posts = [post for post in self.cascade.posts if post.id in needed]
        return self._replace(cascade=self.cascade.model_copy(update={"posts": posts}))


def story_of(case: Case) -> str:
    """What is held out whole: a case's event or, with none, the cases that share its text."""
    text = case.text if isinstance(case, Cascade) else case.claim
    return case.event or hashlib.sha256(normalize(text).encode()).hexdigest()[:12]


def rumoureval_threads(folder: Path) -> list[LabelledThread]:
    cascades, stances = load_stances(folder)
    return [
        LabelledThread(
            cascade,
            {post.id: stances[post.id] for post in cascade.posts if post.id in stances},
            "rumoureval",
        )
        for cascade in cascades
    ]


class ReplyExamples:
    """Every post of some labelled threads, one row each. `targets` is -1 where it is unknown."""

    def __init__(
        self, threads: Sequence[LabelledThread], encoder: Encoder, progress: Progress | None = None
    ) -> None:
        self.threads = list(threads)
        self.posts = encode_posts([thread.cascade for thread in threads], encoder, progress)
        self.replies = [post for thread in threads for post in thread.cascade.posts]
        sizes = [len(thread.cascade.posts) for thread in threads]
        self.stories = np.repeat([story_of(thread.cascade) for thread in threads], sizes)
        self.sources = np.repeat([thread.source for thread in threads], sizes)
        self.targets = np.array(
            [
                STANCES.index(thread.stances[post.id]) if at and post.id in thread.stances else -1
                for thread in threads
                for at, post in enumerate(thread.cascade.posts)
            ]
        )
        self.is_labelled = self.targets >= 0
        # A bare repost is a comment, whether or not it was labelled.
        is_reply = np.array([bool(post.parent) and not post.missing for post in self.replies])
        is_bare = np.array([not text for text in self.posts.texts])
        self.targets[is_reply & is_bare & ~self.is_labelled] = COMMENT

    def outside(self, held_out: Collection[str]) -> np.ndarray:
        """The rows that have a target, in the other stories."""
        return np.flatnonzero((self.targets >= 0) & ~np.isin(self.stories, list(held_out)))

    def parents(self, rows: np.ndarray) -> np.ndarray:
        """[rows, PARENTS]: what each one answers, as far as the labels say."""
        answered = self.posts.answered[rows]
        kinds = np.where(answered < 0, SOURCE, self.targets[answered])
        return np.vstack([np.eye(PARENTS), _UNLABELLED_PARENT])[kinds]

    def weights(self, rows: np.ndarray, balance: float, size_power: float) -> np.ndarray:
        """Each set of labels weighs its size to `size_power`.

        Within a set, every stance weighs the same at a `balance` of 1, and every reply at 0.
        """
        weights = np.ones(len(rows))
        for source in np.unique(self.sources[rows]):
            members = self.sources[rows] == source
            targets = self.targets[rows][members]
            balanced = np.bincount(targets)[targets].astype(float) ** -balance
            weights[members] = balanced / balanced.sum() * members.sum() ** size_power
        return weights / weights.mean()
