"""Runs the stance reader over threads: the quick pass, the close reading, and then the tree."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import numpy as np

from rumorcore.backends.bases import Bases
from rumorcore.backends.encoder import Encoder
from rumorcore.backends.transformer import Progress
from rumorcore.core import Cascade
from rumorcore.models.checkpoints.calibration import Blend
from rumorcore.models.stance import STANCES
from rumorcore.models.stance.head import down_the_tree
from rumorcore.models.stance.network import ReplyBatch, StanceReader, pair_of
from rumorcore.models.stance.quick_pass import QuickPass
from rumorcore.models.threads.encoded_posts import EncodedPosts, encode_posts, is_in_english

if TYPE_CHECKING:
    from rumorcore.models.checkpoints.model_cache import LoadedModel

_REPLIES_AT_ONCE = 1_000  # each one's states take 18 kB
_REPLIES_A_STEP = 12


@dataclass(frozen=True)
class StanceReading:
    """The trained stance reader, with the transformers that it needs."""

    network: StanceReader
    quick_pass: QuickPass
    blend: Blend
    """Of the close reading and the quick pass, for a reply that has both."""
    encoder: Encoder
    bases: Bases

    @classmethod
    def of(cls, reader: "LoadedModel") -> Self:
        network, quick_pass = reader.network, reader.checkpoint.featurizer
        assert isinstance(network, StanceReader) and isinstance(quick_pass, QuickPass)
        blend = reader.checkpoint.config.calibration
        return cls(network, quick_pass, blend, reader.encoder, reader.bases)

    def read(
        self, cascades: Sequence[Cascade], progress: Progress | None = None
    ) -> list[np.ndarray]:
        """For each thread, its posts' probabilities: [posts, stances]."""
        posts = encode_posts(cascades, self.encoder, progress)
        *_, last = self._steps(cascades, posts, _REPLIES_AT_ONCE, progress)
        return posts.by_thread(down_the_tree(last, posts.answered))

    def read_in_steps(self, cascade: Cascade) -> Iterator[np.ndarray]:
        posts = encode_posts([cascade], self.encoder)
        for given_parent in self._steps([cascade], posts, _REPLIES_A_STEP, None):
            yield down_the_tree(given_parent, posts.answered)

    def load(self) -> None:
        self.encoder.load()
        self.bases.pair_model(self.network.base(in_english=True)).load()

    def _steps(
        self, cascades: Sequence[Cascade], posts: EncodedPosts, step: int, progress: Progress | None
    ) -> Iterator[np.ndarray]:
        """The posts' log-probabilities given their parents, after each `step` close readings."""
        given_parent = self.quick_pass.given_parent(posts)
        yield given_parent
        quick = down_the_tree(given_parent, posts.answered)
        waiting: dict[bool, list[int]] = {True: [], False: []}
        for cascade, end in zip(cascades, posts.ends.tolist(), strict=True):
            own, in_english = slice(end - len(cascade.posts), end), is_in_english(cascade)
            chosen = self.network.worth_reading(quick[own], posts.texts[own], in_english)
            waiting[in_english] += (own.start + chosen).tolist()
        replies = [post for cascade in cascades for post in cascade.posts]
        done, total = 0, sum(map(len, waiting.values()))

        def report(read: int, _: int) -> None:
            if progress:
                progress(done + read, total)

        for in_english, every in waiting.items():
            for start in range(0, len(every), step):
                rows = np.array(every[start : start + step])
                base = self.bases.pair_model(self.network.base(in_english))
                states = base.read([pair_of(replies[at]) for at in rows], report)
                batch = ReplyBatch.of(states, posts, rows, in_english)
                close = self.network.log_probabilities([batch])
                both = self.blend([close, given_parent[rows].reshape(close.shape)], STANCES)
                given_parent[rows] = np.log(both).reshape(len(rows), -1, len(STANCES))
                done += len(rows)
                yield given_parent
