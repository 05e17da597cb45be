"""Fits the stance reader's quick pass."""

from collections.abc import Collection, Sequence

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from rumorcore.backends.encoder import Encoder
from rumorcore.models.shared.bags import Vocabulary
from rumorcore.models.stance.linear_head import STANCES, EncodedPosts, StanceHead
from rumorcore.models.stance.reply_batch import encode_replies
from rumorcore.training.labelled_replies import LabelledThread, story_of

# Scaling a block of features sets how lightly the one penalty falls on it.
_VECTOR_SCALE, _CUE_SCALE, _TERM_SCALE = 1.0, 0.5, 1.0
_INVERSE_PENALTY = 0.5
_BALANCE, _SIZE_POWER = 0.7, 0.5
_TERMS = 8_000


class StanceExamples:
    """The labelled replies of some threads, one row each."""

    def __init__(self, threads: Sequence[LabelledThread], encoder: Encoder) -> None:
        posts = [(thread, post) for thread in threads for post in thread.cascade.posts]
        places = [at for at, (thread, post) in enumerate(posts) if post.id in thread.stances]
        labelled = [posts[at] for at in places]
        encoded, context = encode_replies([thread.cascade for thread in threads], encoder)
        self.replies = [post for _, post in labelled]
        self.context = context[places]
        self.posts = EncodedPosts(
            [encoded.texts[at] for at in places],
            encoded.vectors[places],
            encoded.cues[places],
            encoded.cut[places],
        )
        self.targets = np.array([STANCES.index(t.stances[post.id]) for t, post in labelled])
        self.stories = np.array([story_of(thread.cascade) for thread, _ in labelled])
        self.sources = np.array([thread.source for thread, _ in labelled])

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

    def outside(self, held_out: Collection[str]) -> np.ndarray:
        """The rows of the other stories."""
        return np.flatnonzero(~np.isin(self.stories, list(held_out)))

    def fit(self, held_out: Collection[str] = ()) -> StanceHead:
        """A head that has seen nothing of the held-out stories."""
        rows = self.outside(held_out)
        texts = [self.posts.texts[at] for at in rows]
        vocabulary = Vocabulary.fit(texts, _TERMS, tfidf=True, pairs=True)
        blocks = [self.posts.vectors[rows], self.posts.cues[rows], vocabulary.transform(texts)]
        scales = np.repeat(
            [_VECTOR_SCALE, _CUE_SCALE, _TERM_SCALE], [block.shape[1] for block in blocks]
        )
        fitted = LogisticRegression(C=_INVERSE_PENALTY, max_iter=500, tol=5e-4).fit(
            sparse.hstack([sparse.csr_array(block) for block in blocks]).multiply(scales).tocsr(),
            self.targets[rows],
            sample_weight=self.weights(rows, _BALANCE, _SIZE_POWER),
        )
        return StanceHead(
            vocabulary,
            np.ascontiguousarray((fitted.coef_ * scales).T, dtype=np.float32),
            fitted.intercept_.astype(np.float32),
            sorted(set(self.stories[rows].tolist())),
        )
