"""Whether a reply supports, denies, queries or only comments on the source."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from rumorcore.backends.encoder import Encoder
from rumorcore.backends.transformer import Progress
from rumorcore.core import Cascade
from rumorcore.models.shared.bags import Vocabulary
from rumorcore.models.threads.cues import likeness, wording_of
from rumorcore.models.threads.normalisation import normalize

STANCES = ("support", "deny", "query", "comment")


@dataclass(frozen=True)
class EncodedPosts:
    """The posts of several cascades, one cascade after another."""

    texts: list[str]
    vectors: np.ndarray
    cues: np.ndarray
    cut: np.ndarray


def post_texts(cascade: Cascade) -> list[str]:
    """Normalised. What the source quotes, links and shows is read with it."""
    return [normalize(cascade.text), *(normalize(post.text) for post in cascade.posts[1:])]


def encode_posts(
    cascades: Sequence[Cascade], encoder: Encoder, progress: Progress | None = None
) -> EncodedPosts:
    texts = [text for cascade in cascades for text in post_texts(cascade)]
    vectors, cut = encoder.encode(texts, progress)
    wordings = [wording_of(text) for text in texts]
    alike, start = [], 0
    for cascade in cascades:
        own = slice(start, start := start + len(cascade.posts))
        alike.append(likeness(vectors[own], wordings[own], np.array(cascade.parent_positions())))
    cues = np.hstack([np.stack([wording.cues for wording in wordings]), np.vstack(alike)])
    return EncodedPosts(texts, vectors, cues, cut)


@dataclass(frozen=True)
class StanceHead:
    """A linear classifier over a reply's embedding, cues and word n-grams.

    The parent's and the source's embeddings are left out on purpose: they carry the topic.
    """

    vocabulary: Vocabulary
    weight: np.ndarray
    """[embedding + cues + terms, stances]"""
    bias: np.ndarray
    events: list[str]
    """The events that it was trained on."""

    def probabilities(self, posts: EncodedPosts) -> np.ndarray:
        vector_weight, cue_weight, term_weight = np.split(
            self.weight, np.cumsum([posts.vectors.shape[1], posts.cues.shape[1]])
        )
        # einsum keeps to one thread: NumPy's BLAS threads would spin against torch's.
        logits = np.einsum("ij,jk->ik", posts.vectors, vector_weight) + self.bias
        logits += np.einsum("ij,jk->ik", posts.cues, cue_weight)
        logits += self.vocabulary.transform(posts.texts) @ term_weight
        return softmax(logits, axis=1)
