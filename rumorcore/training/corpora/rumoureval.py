"""RumourEval 2019's training and development threads, with each reply's stance."""

import json
from pathlib import Path
from typing import NamedTuple

from rumorcore.core import Cascade
from rumorcore.training.corpora.pheme import read_folder


class StanceCorpus(NamedTuple):
    cascades: list[Cascade]
    stances: dict[str, str]
    """By post id, for replies only."""


def _keys(folder: Path, subtask: str) -> dict[str, str]:
    parts = (json.loads((folder / f"{part}-key.json").read_bytes()) for part in ("train", "dev"))
    return {post_id: label for part in parts for post_id, label in part[subtask].items()}


def _bare(post_id: str) -> str:
    """The key files name Reddit's posts without their t1_ or t3_."""
    return post_id.rpartition("_")[2]


def load_rumoureval(folder: Path) -> tuple[list[Cascade], dict[str, int]]:
    labels = _keys(folder, "subtaskbenglish")
    cascades = read_folder(folder)
    return [c.model_copy(update={"label": labels.get(_bare(c.source.id))}) for c in cascades], {}


def load_stances(folder: Path) -> StanceCorpus:
    labels = _keys(folder, "subtaskaenglish")
    cascades = read_folder(folder)
    replies = (post for cascade in cascades for post in cascade.posts[1:] if not post.missing)
    stances = {post.id: labels[_bare(post.id)] for post in replies if _bare(post.id) in labels}
    return StanceCorpus(cascades, stances)
