"""The posts of several threads as arrays: their embeddings, cues and places in the conversation."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rumorcore.backends.encoder import Encoder
from rumorcore.backends.transformer import Progress
from rumorcore.core import Cascade
from rumorcore.core.text.language import other_language
from rumorcore.models.stance.reply_text import own_words
from rumorcore.models.threads.cues import LIKENESS_WIDTH, WORDING_WIDTH, likeness, wording_of
from rumorcore.models.threads.normalisation import normalize

CUE_WIDTH = WORDING_WIDTH + LIKENESS_WIDTH
PLACE_WIDTH = 8
SOURCE_COLUMNS = [WORDING_WIDTH + at for at in range(LIKENESS_WIDTH + 2)]
"""Of the cues and the place, side by side: those that are zero when the source is absent."""


@dataclass(frozen=True)
class EncodedPosts:
    """One row a post, one thread after another."""

    texts: list[str]
    """Normalised."""
    vectors: np.ndarray
    cut: np.ndarray
    cues: np.ndarray
    place: np.ndarray
    """How far its parent keeps to the source's subject, its depth, and who answers whom."""
    answered: np.ndarray
    """The row of the nearest reply above it that has words, or -1."""
    ends: np.ndarray
    """Where each thread's rows end."""

    def by_thread(self, rows: np.ndarray) -> list[np.ndarray]:
        return np.split(rows, self.ends[:-1])


def is_in_english(cascade: Cascade) -> bool:
    return not other_language(cascade, ["en"])


def post_texts(cascade: Cascade) -> list[str]:
    """Normalised. What the source quotes, links and shows is read with it."""
    return [normalize(cascade.text), *(normalize(own_words(post)) for post in cascade.posts[1:])]


def encode_posts(
    cascades: Sequence[Cascade], encoder: Encoder, progress: Progress | None = None
) -> EncodedPosts:
    texts = [text for cascade in cascades for text in post_texts(cascade)]
    english = [not encoder.foreign or is_in_english(cascade) for cascade in cascades]
    foreign = [not own for c, own in zip(cascades, english, strict=True) for _ in c.posts]
    vectors, cut = encoder.encode(texts, progress, foreign)
    wordings = [wording_of(text) for text in texts]
    ends = np.cumsum([len(cascade.posts) for cascade in cascades])
    alike, places, answered = [], [], []
    for cascade, end in zip(cascades, ends.tolist(), strict=True):
        own = slice(end - len(cascade.posts), end)
        parents = cascade.parent_positions()
        alike.append(likeness(vectors[own], wordings[own], np.array(parents)))
        above = _answered(parents, texts[own])
        places.append(_place(cascade, above, alike[-1], texts[own]))
        answered.append(np.where(above > 0, above + own.start, -1))
    cues = np.hstack([np.stack([wording.cues for wording in wordings]), np.vstack(alike)])
    return EncodedPosts(texts, vectors, cut, cues, np.vstack(places), np.hstack(answered), ends)


def _answered(parents: list[int], texts: list[str]) -> np.ndarray:
    """A reply to a bare repost, or to an absent post, answers whatever is above that."""
    answered = [0]
    for parent in parents[1:]:
        answered.append(parent if texts[parent] else answered[parent])
    return np.array(answered)


def _place(cascade: Cascade, above: np.ndarray, alike: np.ndarray, texts: list[str]) -> np.ndarray:
    authors = np.array([post.user or f"\n{at}" for at, post in enumerate(cascade.posts)])
    is_deep = above[above] > 0
    columns = [
        alike[above, 1],
        alike[above, 3],
        above > 0,
        is_deep,
        authors == authors[0],
        authors == authors[above],
        (authors == authors[above[above]]) & is_deep,
        [not text for text in texts],
    ]
    return np.column_stack(columns).astype(np.float32)
