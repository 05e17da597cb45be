"""Threads in which some replies have a known stance."""

import hashlib
from pathlib import Path
from typing import NamedTuple

from rumorcore.core import Cascade, Case
from rumorcore.models.threads.normalisation import normalize
from rumorcore.training.corpora.rumoureval import load_stances


class LabelledThread(NamedTuple):
    cascade: Cascade
    stances: dict[str, str]
    """By reply id."""
    source: str
    """The name of the set of labels."""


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
