"""A reply's stance given its parent's, and from those the stances of a whole thread.

"Exactly" denies under a denial and supports under a confirmation. So a head gives one
distribution for each thing that the parent may be, and the tree sums them from the source down:

    P(reply = a) = Σ_b P(reply = a | parent = b, the reply's words) P(parent = b)
"""

import numpy as np
import torch
from torch import Tensor, nn

from rumorcore.models.shared.standardize import Standardize
from rumorcore.models.shared.tensors import SparseRows
from rumorcore.models.stance import STANCES

SOURCE = len(STANCES)
PARENTS = SOURCE + 1
"""A parent is a reply with one of the stances, or the source."""


class ConversationHead(nn.Module):
    """A linear reading of the reply's own words, which a hidden layer corrects for each parent.

    Shapes: x [N, features], bags [N, terms] → log-probabilities [N, PARENTS, stances].
    """

    def __init__(self, features: int, width: int, terms: int = 0) -> None:
        super().__init__()
        self.scale = Standardize(features)
        self.first = nn.Linear(features, len(STANCES) + width)
        self.terms = nn.Parameter(torch.zeros(terms, len(STANCES)))
        self.dropout = nn.Dropout(0.4)
        self.output = nn.Linear(len(STANCES) + width, (1 + PARENTS) * len(STANCES))

    def forward(self, x: Tensor, bags: SparseRows | None = None) -> Tensor:
        own, hidden = self.first(self.scale(x)).tensor_split([len(STANCES)], dim=1)
        if bags is not None:
            own = own + bags @ self.terms
        hidden = torch.cat([own, self.dropout(nn.functional.gelu(hidden))], dim=1)
        shared, by_parent = (
            self.output(hidden).unflatten(1, (-1, len(STANCES))).split([1, PARENTS], 1)
        )
        return (own[:, None] + shared + by_parent).log_softmax(2)


def down_the_tree(given_parent: np.ndarray, answered: np.ndarray) -> np.ndarray:
    """Each post's probabilities [posts, stances], from a head's log-probabilities.

    `answered` is the position of the reply that each post answers, which is always an earlier
    one, or -1 where it answers the source.
    """
    chances = np.exp(given_parent)
    stances = chances[:, SOURCE].copy()
    for at in np.flatnonzero(answered >= 0).tolist():
        stances[at] = stances[answered[at]] @ chances[at, :SOURCE]
    return stances
