"""The stance reader's quick pass, which reads every reply. The thread models read its stances."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Self

import numpy as np
import torch

from rumorcore.backends.encoder import Encoder
from rumorcore.backends.transformer import Progress
from rumorcore.core import Cascade
from rumorcore.models.shared.bags import Vocabulary
from rumorcore.models.shared.featurizer import Featurizer, State
from rumorcore.models.shared.tensors import SparseRows
from rumorcore.models.stance import STANCES
from rumorcore.models.stance.head import ConversationHead, down_the_tree
from rumorcore.models.threads.encoded_posts import EncodedPosts, encode_posts

KEY = "quick_pass"


def quick_features(posts: EncodedPosts) -> np.ndarray:
    """The parent's and the source's own embeddings are left out, because they carry the topic."""
    return np.hstack([posts.vectors, posts.cues, posts.place])


@dataclass(frozen=True)
class QuickPass(Featurizer):
    """A head on each reply's embedding, cues, place and word n-grams."""

    vocabulary: Vocabulary
    head: ConversationHead
    events: list[str]
    """The stories that it was trained on."""

    def given_parent(self, posts: EncodedPosts) -> np.ndarray:
        """Log-probabilities [posts, PARENTS, stances]."""
        bags = SparseRows.of(self.vocabulary.transform(posts.texts))
        with torch.no_grad():
            return self.head(torch.from_numpy(quick_features(posts)), bags).numpy()

    def probabilities(self, posts: EncodedPosts) -> np.ndarray:
        return down_the_tree(self.given_parent(posts), posts.answered)

    def __call__(
        self, cases: Sequence[Cascade], encoder: Encoder, progress: Progress | None = None
    ) -> list[np.ndarray]:
        """Each thread's probabilities [posts, stances]."""
        posts = encode_posts(cases, encoder, progress)
        return posts.by_thread(self.probabilities(posts))

    collate = staticmethod(np.concatenate)

    @property
    def sizes(self) -> dict[str, int]:
        return {}

    def state(self) -> State:
        values = {KEY: {"vocabulary": asdict(self.vocabulary), "events": self.events}}
        weights = self.head.state_dict().items()
        return State(values, {f"{KEY}.{name}": weight.numpy() for name, weight in weights})

    @classmethod
    def from_state(cls, state: State) -> Self:
        values = state.values[KEY]
        weights = {
            name.removeprefix(f"{KEY}."): torch.tensor(rows) for name, rows in state.arrays.items()
        }
        outputs, features = weights["first.weight"].shape
        head = ConversationHead(features, outputs - len(STANCES), len(weights["terms"]))
        head.load_state_dict(weights)
        return cls(Vocabulary(**values["vocabulary"]), head.eval(), values["events"])
