"""EBGCN: graph convolutions down and up the reply tree, over edge weights that it infers."""

import torch
from pydantic import PositiveInt
from torch import Tensor, nn
from torch_geometric.nn import GCNConv, global_mean_pool

from rumorcore.models.ebgcn.edge_inference import EdgeInference
from rumorcore.models.shared.network import Network, Output, Shape, View, Weights
from rumorcore.models.threads.batch import ThreadBatch
from rumorcore.models.threads.featurizer import CascadeFeaturizer
from rumorcore.models.threads.posts import CascadeSettings, Classifier, PostInput, Rate

_DIRECTIONS = ("top-down", "bottom-up")


class EBGCNSettings(CascadeSettings):
    relations: PositiveInt = 3
    edge_inference: bool = True
    edge_loss: Rate = 0.2
    """1 − γ: the consistency loss's part of the whole."""
    edge_dropout: Rate = 0.2
    root_features: bool = True


class EBGCN(Network):
    title = "EBGCN"
    summary = "Reads the tree both ways, and learns how far to trust each reply."
    paper = (
        "Wei, Hu, Zhou, Yue and Hu, Towards Propagation Uncertainty: Edge-enhanced Bayesian Graph "
        "Convolutional Networks for Rumor Detection, ACL 2021"
    )
    reads = "cascade"
    featurizer_type = CascadeFeaturizer
    shows = tuple(
        View(
            direction,
            "reply",
            f"Inferred edge weight, {direction}",
            "How much the last layer let pass along each reply: the product of both layers' "
            "weights. These are not probabilities, and where they are alike the picture is too.",
        )
        for direction in _DIRECTIONS
    )
    settings_type = EBGCNSettings

    def __init__(self, shape: Shape, settings: EBGCNSettings) -> None:
        super().__init__(shape, settings)
        self.posts = PostInput(shape, settings)
        first, width, rooted = self.posts.channels, settings.width, settings.root_features
        self.convolutions = nn.ModuleList(
            nn.ModuleList([GCNConv(first, width), GCNConv(width + rooted * first, width)])
            for _ in _DIRECTIONS
        )
        # One a layer, shared by both directions.
        self.inference = nn.ModuleList(
            EdgeInference(channels, settings.relations, consistency=settings.edge_loss > 0)
            for channels in ((first, width) if settings.edge_inference else ())
        )
        self.classifier = Classifier(2 * width * (1 + rooted), shape, settings)
        self.label_loss_weight = 1 - settings.edge_loss * settings.edge_inference

    def forward(self, data: ThreadBatch, topic: Tensor | None = None) -> Output:
        x = self.posts(data)
        pooled, weights, edge_losses = [], {}, []
        for direction, convolutions in zip(_DIRECTIONS, self.convolutions.children(), strict=True):
            replies = data.replies
            if self.training:
                replies = replies[torch.rand(len(replies)) >= self.settings.edge_dropout]
            edge_index = torch.stack([data.parent[replies], replies])
            if direction == "bottom-up":
                edge_index = edge_index.flip(0)

            state = appended = x
            adjacency = torch.ones(len(replies), device=x.device)
            for layer, convolution in enumerate(convolutions.children()):
                if self.inference:
                    inferred, loss = self.inference[layer](state, edge_index)
                    adjacency = adjacency * inferred
                    edge_losses.append(loss)
                root = state[data.root]
                state = appended = convolution(appended, edge_index, adjacency).relu()
                if self.settings.root_features:
                    appended = torch.cat([state, root.index_select(0, data.batch)], dim=1)
            pooled.append(global_mean_pool(appended, data.batch, len(data)))
            by_reply = torch.zeros(len(x), device=x.device)
            by_reply[replies] = adjacency.detach().float()
            weights[direction] = Weights(
                by_reply, ceiling=self.settings.relations ** len(self.inference)
            )

        losses = {}
        if self.training and edge_losses:
            losses["consistency"] = self.settings.edge_loss * torch.stack(edge_losses).mean()
        return Output(self.classifier(torch.cat(pooled, dim=1), data), weights, losses)
