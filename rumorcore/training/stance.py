"""Fits the stance head on RumourEval's replies."""

from collections.abc import Collection

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from rumorcore.corpora.rumoureval import StanceCorpus
from rumorcore.features.bags import Vocabulary
from rumorcore.features.version_1.stance_head import STANCES, EncodedPosts, StanceHead, encode_posts
from rumorcore.runtime.encoder import Encoder

# Scaling a block of features sets how lightly the one penalty falls on it.
_VECTOR_SCALE, _CUE_SCALE, _TERM_SCALE = 1.0, 0.5, 1.0
_INVERSE_PENALTY = 0.25
_BALANCE = 0.9
"""At 1 every stance weighs the same in all; at 0 every reply does."""
_TERMS = 6_000


class StanceExamples:
    def __init__(self, corpus: StanceCorpus, encoder: Encoder) -> None:
        posts = [(cascade, post) for cascade in corpus.cascades for post in cascade.posts]
        rows = [at for at, (_, post) in enumerate(posts) if post.id in corpus.stances]
        encoded = encode_posts(corpus.cascades, encoder)
        self.posts = EncodedPosts(
            [encoded.texts[at] for at in rows],
            encoded.vectors[rows],
            encoded.cues[rows],
            encoded.cut[rows],
        )
        self.targets = np.array([STANCES.index(corpus.stances[posts[at][1].id]) for at in rows])
        self.events = np.array([posts[at][0].event or "reddit" for at in rows])

    def fit(self, held_out: Collection[str] = ()) -> StanceHead:
        """A head that has seen nothing of the held-out events."""
        rows = np.flatnonzero(~np.isin(self.events, list(held_out)))
        texts, targets = [self.posts.texts[at] for at in rows], self.targets[rows]
        vocabulary = Vocabulary.fit(texts, _TERMS, tfidf=True, pairs=True)
        blocks = [self.posts.vectors[rows], self.posts.cues[rows], vocabulary.transform(texts)]
        scales = np.repeat(
            [_VECTOR_SCALE, _CUE_SCALE, _TERM_SCALE], [block.shape[1] for block in blocks]
        )
        weights = np.bincount(targets)[targets].astype(float) ** -_BALANCE
        fitted = LogisticRegression(C=_INVERSE_PENALTY, max_iter=500).fit(
            sparse.hstack([sparse.csr_array(block) for block in blocks]).multiply(scales).tocsr(),
            targets,
            sample_weight=weights / weights.mean(),
        )
        return StanceHead(
            vocabulary,
            np.ascontiguousarray((fitted.coef_ * scales).T, dtype=np.float32),
            fitted.intercept_.astype(np.float32),
            sorted(set(self.events[rows].tolist())),
        )
