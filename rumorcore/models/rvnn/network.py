"""RvNN: a recursive network that reads a reply tree from the leaves up or the source down."""

import torch
from torch import Tensor
from torch_geometric.utils import scatter

from rumorcore.models.rvnn.tree_gru import TreeGRU
from rumorcore.models.shared.network import Network, Output, Shape, View, Weights
from rumorcore.models.threads.batch import ThreadBatch
from rumorcore.models.threads.featurizer import CascadeFeaturizer
from rumorcore.models.threads.posts import CascadeSettings, Classifier, PostInput

_UPDATE_GATE = View(
    "update-gate",
    "post",
    "Update gate",
    "How far each post overwrote what was passed to it. RvNN has no attention.",
)


class BottomUpSettings(CascadeSettings):
    mean_of_children: bool = True
    """The paper's plain sum blows up on a source with thousands of direct replies."""


class RvNN(Network):
    paper = (
        "Ma, Gao and Wong, Rumor Detection on Twitter with Tree-structured Recursive Neural "
        "Networks, ACL 2018"
    )
    reads = "cascade"
    featurizer_type = CascadeFeaturizer

    def __init__(self, shape: Shape, settings: CascadeSettings) -> None:
        super().__init__(shape, settings)
        self.posts = PostInput(shape, settings)
        self.tree = TreeGRU(self.posts.channels, settings.width)
        self.classifier = Classifier(settings.width, shape, settings)


class BottomUpRvNN(RvNN):
    title = "RvNN bottom-up"
    summary = "Gathers the replies from the leaves up to the source."
    shows = (_UPDATE_GATE,)
    settings_type = BottomUpSettings

    def forward(self, data: ThreadBatch, topic: Tensor | None = None) -> Output:
        states, update = self.tree.bottom_up(
            self.posts(data), data.parent, data.levels, self.settings.mean_of_children
        )
        logits = self.classifier(states[data.root], data)
        return Output(logits, {"update-gate": Weights(update.mean(1))})


class TopDownRvNN(RvNN):
    title = "RvNN top-down"
    summary = "Follows each conversation from the source down to its end."
    shows = (
        View(
            "pooled-share",
            "post",
            "Share of pooled dimensions",
            "The verdict reads the strongest leaf in each dimension. This is the share that each "
            "leaf won. RvNN has no attention.",
            is_share=True,
        ),
        _UPDATE_GATE,
    )
    settings_type = CascadeSettings

    def forward(self, data: ThreadBatch, topic: Tensor | None = None) -> Output:
        states, update = self.tree.top_down(self.posts(data), data.parent, data.levels)
        rows = (data.parent[data.replies].bincount(minlength=len(states)) == 0).nonzero()[:, 0]
        leaves, owner = states.index_select(0, rows), data.batch[rows]
        pooled = scatter(leaves, owner, dim_size=len(data), reduce="max")

        won = (leaves == pooled[owner]).float()
        share = torch.zeros(len(states), device=states.device)
        share[rows] = (won / scatter(won, owner, dim_size=len(data))[owner]).mean(1)
        return Output(
            self.classifier(pooled, data),
            {"pooled-share": Weights(share), "update-gate": Weights(update.mean(1))},
        )
