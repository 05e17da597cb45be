"""GET: gated graph networks over the words of a claim and of its evidence."""

import torch
from pydantic import NonNegativeInt, PositiveInt
from torch import Tensor, nn
from torch_geometric.nn import global_mean_pool

from rumorcore.models.get.featurizer import ClaimFeaturizer
from rumorcore.models.get.gated_graph import GatedGraphLayer
from rumorcore.models.get.refinement import Refinement
from rumorcore.models.get.word_graphs import ClaimBatch
from rumorcore.models.shared.attention_pool import AttentionPool
from rumorcore.models.shared.featurizer import RecipeTable
from rumorcore.models.shared.network import Network, Output, Shape, View, Weights
from rumorcore.models.threads.posts import Rate


class GETSettings(RecipeTable):
    refinements: NonNegativeInt = 1
    discard: Rate = 0.4
    """At 0 the layers stay, and nothing is scored or discarded."""
    word_heads: PositiveInt = 3
    evidence_heads: PositiveInt = 1
    name_width: PositiveInt = 16
    """The width of a speaker's or a publisher's vector."""
    tune_words: bool = True
    dropout: Rate = 0.2


class GET(Network):
    title = "GET"
    summary = "Reads the claim and each passage as graphs of words."
    paper = (
        "Xu, Wu, Liu, Wu and Wang, Evidence-aware Fake News Detection with Graph Neural Networks, "
        "WWW 2022"
    )
    reads = "claim"
    featurizer_type = ClaimFeaturizer
    shows = (
        View("words", "word", "Word attention", "Where the model looked in each passage.", True),
        View("kept", "word", "Kept words", "0 for a word that was discarded as redundant."),
        View("passages", "passage", "Passage attention", "Each one's part in the verdict.", True),
    )
    settings_type = GETSettings

    def __init__(self, shape: Shape, settings: GETSettings) -> None:
        super().__init__(shape, settings)
        width, names = shape.sizes["word_width"], settings.name_width
        self.words = nn.Embedding(shape.sizes["words"], width).requires_grad_(settings.tune_words)
        self.speakers = nn.Embedding(shape.sizes["speakers"], names)
        self.publishers = nn.Embedding(shape.sizes["publishers"], names)
        for table in (self.speakers, self.publishers):
            nn.init.normal_(table.weight, std=0.02)
        self.dropout = nn.Dropout(settings.dropout)
        self.claim_layers = nn.ModuleList(GatedGraphLayer(width) for _ in range(2))
        self.evidence_layers = nn.ModuleList(
            GatedGraphLayer(width) for _ in range(settings.refinements + 1)
        )
        self.refinements = nn.ModuleList(
            Refinement(width, settings.discard)
            for _ in range(settings.refinements if settings.discard else 0)
        )
        piece = settings.word_heads * width + names
        self.word_pool = AttentionPool(width, width, settings.word_heads, width)
        self.evidence_pool = AttentionPool(piece, width, settings.evidence_heads, width + names)
        self.classifier = nn.Linear(
            width + names + settings.evidence_heads * piece, len(shape.labels)
        )

    def forward(self, data: ClaimBatch, topic: Tensor | None = None) -> Output:
        x = self.dropout(self.words(data.claims.words))
        for layer in self.claim_layers:
            x = layer(x, data.claims.adjacency)
        claim = global_mean_pool(x, data.claims.batch, len(data))

        graphs = data.evidence
        x, keep = self.words(graphs.words), None
        if self.training:
            # Whole words are dropped: a mask for every number would cost a third of the step.
            x = x * self.dropout(x.new_ones(len(x), 1))
        *inner, last = self.evidence_layers
        for at, layer in enumerate(inner):
            x = layer(x, graphs.adjacency, keep)
            if self.refinements:
                keep = self.refinements[at](x, graphs.adjacency, graphs.batch, keep)
        keep = x.new_ones(len(x), 1) if keep is None else keep
        kept = keep.detach()[:, 0] > 0.5
        rows = kept.nonzero()[:, 0]  # nothing reads a discarded word's last state
        x = last(x, graphs.adjacency, keep, rows) * keep[rows]
        pieces, on_words = self.word_pool(x, graphs.batch[rows], len(data.batch), claim[data.batch])

        claim = torch.cat([claim, self.speakers(data.speakers)], dim=1)
        pieces = torch.cat([pieces, self.publishers(data.publishers)], dim=1)
        evidence, on_pieces = self.evidence_pool(pieces, data.batch, len(data), claim)
        logits = self.classifier(self.dropout(torch.cat([claim, evidence], dim=1)))
        weights = {
            "words": Weights(on_words.new_zeros(len(kept)).masked_scatter(kept, on_words)),
            "kept": Weights(kept.float()),
            "passages": Weights(on_pieces),
        }
        return Output(logits.float(), weights)
