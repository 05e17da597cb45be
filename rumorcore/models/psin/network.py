"""PSIN: attention over the posts, over their authors, and between the two."""

from typing import Self

import torch
from pydantic import NonNegativeFloat, PositiveInt, model_validator
from torch import Tensor, nn
from torch_geometric.utils import scatter

from rumorcore.models.psin.edge_attention import EdgeAttention
from rumorcore.models.psin.gated_text import GatedText
from rumorcore.models.psin.gradient_reversal import reverse_gradient
from rumorcore.models.psin.relational_gat import RelationalGAT
from rumorcore.models.psin.tree_gat import TreeGAT
from rumorcore.models.shared.attention_pool import AttentionPool
from rumorcore.models.shared.network import Network, Output, Shape, View, Weights
from rumorcore.models.shared.two_stage import join_stages, split_stages
from rumorcore.models.threads import edges
from rumorcore.models.threads.batch import PROFILE_WIDTH, TOPIC_FREE_WIDTH, ThreadBatch
from rumorcore.models.threads.featurizer import CascadeFeaturizer
from rumorcore.models.threads.posts import CascadeSettings, Classifier, PostInput
from rumorcore.models.threads.text_projection import TextProjection


class PSINSettings(CascadeSettings):
    heads: PositiveInt = 2
    max_levels: PositiveInt = 20
    user_graph: bool = True
    accounts_speak: bool = False
    """Whether an account also starts from what it posted, and from the posts that it answered."""
    adversary: NonNegativeFloat = 0.5
    reversal: NonNegativeFloat = 0.1

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if self.width % self.heads or not self.meta:
            raise ValueError("PSIN needs meta = true, and a width that its heads divide")
        return self


class PSIN(Network):
    title = "PSIN"
    summary = "Reads the posts together with the accounts that wrote them."
    paper = (
        "Min, Rong, Bian, Xu, Zhao, Huang and Ananiadou, Divide-and-Conquer: Post-User Interaction "
        "Network for Fake News Detection on Social Media, WWW 2022"
    )
    reads = "cascade"
    featurizer_type = CascadeFeaturizer
    shows = (
        View(
            "posts",
            "post",
            "Attention on posts",
            "Halos show how much of its attention each post got.",
            True,
        ),
        View("to-reply", "reply", "Attention to replies", "What a post paid to each reply."),
        View("to-parent", "reply", "Attention to parents", "What a reply paid to its parent."),
        View(
            "from-accounts",
            "post",
            "Attention from accounts",
            "How the accounts' attention was split over the posts that they wrote or answered.",
            True,
        ),
        View(
            "accounts",
            "account",
            "Attention on accounts",
            "Halos show how much of its attention each account got.",
            True,
        ),
        View("ties", "tie", "Attention between accounts", "What each paid to those it is tied to."),
    )
    settings_type = PSINSettings

    def __init__(self, shape: Shape, settings: PSINSettings) -> None:
        super().__init__(shape, settings)
        width, heads = settings.width, settings.heads
        self.posts = PostInput(shape, settings)
        self.post_gate = GatedText(self.posts.text_channels, TOPIC_FREE_WIDTH, width)
        self.bios = TextProjection(shape.sizes["text"], settings.text_width, settings.text_dropout)
        self.account_gate = GatedText(settings.text_width, PROFILE_WIDTH, width)
        self.tree = nn.ModuleList(TreeGAT(width, heads, settings.max_levels) for _ in range(2))
        self.social = nn.ModuleList(
            RelationalGAT(width, heads) for _ in range(2 * settings.user_graph)
        )
        self.speech = nn.Linear(2 * width, width) if settings.accounts_speak else None
        self.post_projection = nn.Linear(width, width)
        self.account_projection = nn.Linear(width, width)
        self.fusion = EdgeAttention(width, heads)
        self.post_pool = AttentionPool(2 * width, width)
        self.account_pool = AttentionPool(2 * width, width)
        self.readout = nn.Sequential(nn.Linear(4 * width, width), nn.ELU())
        self.classifier = Classifier(width, shape, settings)
        self.adversary = (
            nn.Sequential(nn.Linear(4 * width, width), nn.ELU(), nn.Linear(width, shape.topics))
            if settings.adversary and shape.topics > 1
            else None
        )

    def forward(self, data: ThreadBatch, topic: Tensor | None = None) -> Output:
        ancestors = edges.ancestor_pairs(data.parent, self.settings.max_levels)
        posts, weights = self._read_posts(data, ancestors)
        accounts = self.account_gate(self.bios(data.bio), data.profile)
        if self.speech is not None:
            accounts = accounts + self.speech(_speech(data, posts, len(accounts)))
        authorship = edges.authorship_pairs(data.author, ancestors)
        ties = torch.cat([data.contacts, data.follows], dim=1)
        summary, more_weights = self._summarise(data, posts, accounts, ties, authorship)
        logits = self.classifier(self.readout(summary), data)

        # Only rumors have follow edges in the training data, so they must not decide that.
        non_rumor = self.shape.non_rumor
        if non_rumor is not None and data.follows.numel():
            odds, rumors = split_stages(logits, non_rumor)
            if self.training:
                followed = data.account_batch[data.follows[0]].bincount(minlength=len(data)) > 0
                odds = torch.where(followed, odds.detach(), odds)
            else:
                blind, _ = self._summarise(data, posts, accounts, data.contacts, authorship)
                odds, _ = split_stages(self.classifier(self.readout(blind), data), non_rumor)
            logits = join_stages(odds, rumors, non_rumor)

        losses = {}
        if self.adversary is not None and topic is not None and (topic >= 0).any():
            guess = self.adversary(reverse_gradient(summary, self.settings.reversal))
            loss = nn.functional.cross_entropy(guess, topic, ignore_index=-1)
            losses["topic"] = self.settings.adversary * loss
        return Output(logits, weights | more_weights, losses)

    def _read_posts(
        self, data: ThreadBatch, ancestors: Tensor
    ) -> tuple[Tensor, dict[str, Weights]]:
        x = self.post_gate(self.posts.project(data), data.topic_free)
        edge_index = edges.both_ways_with_loops(ancestors, len(x))
        levels_below = data.depth[edge_index[1]] - data.depth[edge_index[0]]
        for layer in self.tree:
            x, alpha = layer(x, edge_index, levels_below)
        weights = {}
        for key, below, reply in (("to-reply", -1, 0), ("to-parent", 1, 1)):
            direct = levels_below == below
            weights[key] = Weights(scatter(alpha[direct], edge_index[reply, direct], 0, len(x)))
        return x, weights

    def _summarise(
        self, data: ThreadBatch, posts: Tensor, accounts: Tensor, ties: Tensor, authorship: Tensor
    ) -> tuple[Tensor, dict[str, Weights]]:
        weights = {}
        edge_index, relation = edges.relation_edges(ties, len(accounts))
        for layer in self.social:
            accounts, alpha = layer(accounts, edge_index, relation)
            weights["ties"] = Weights(alpha, pairs=edge_index)

        nodes = torch.cat([self.post_projection(posts), self.account_projection(accounts)])
        pairs = torch.stack([authorship[1], authorship[0] + len(posts)])
        fused, alpha = self.fusion(nodes, edges.both_ways_with_loops(pairs, len(nodes)))
        received = scatter(alpha[: pairs.size(1)], pairs[0], dim_size=len(posts))
        total = scatter(received, data.batch, dim_size=len(data))[data.batch]
        weights["from-accounts"] = Weights(received / total.clamp(min=1e-12))

        fused_posts, fused_accounts = fused.split([len(posts), len(accounts)])
        post_summary, on_posts = self.post_pool(
            torch.cat([posts, fused_posts], dim=1), data.batch, len(data)
        )
        account_summary, on_accounts = self.account_pool(
            torch.cat([accounts, fused_accounts], dim=1), data.account_batch, len(data)
        )
        weights |= {"posts": Weights(on_posts), "accounts": Weights(on_accounts)}
        return torch.cat([post_summary, account_summary], dim=1), weights


def _speech(data: ThreadBatch, posts: Tensor, accounts: int) -> Tensor:
    """[accounts, 2 × width]: the mean of each one's posts, and of the posts that they answer."""
    own = (data.author >= 0).nonzero()[:, 0]
    parent = data.parent[own]
    answered = posts.index_select(0, parent.clamp(min=0)) * (parent >= 0)[:, None]
    both = torch.cat([posts.index_select(0, own), answered], dim=1)
    return scatter(both, data.author[own], dim_size=accounts, reduce="mean")
