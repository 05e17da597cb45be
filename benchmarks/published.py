"""The networks computed as their papers' code does, from the weights of ours."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from rumorcore.models.get.featurizer import CLAIM_WORDS, EXCERPT_WORDS
from rumorcore.models.get.gated_graph import GatedGraphLayer
from rumorcore.models.get.network import GET
from rumorcore.models.get.refinement import Refinement
from rumorcore.models.get.word_graphs import ClaimGraphs, WordGraph, WordGraphs
from rumorcore.models.rvnn.network import TopDownRvNN
from rumorcore.models.shared.attention_pool import AttentionPool
from rumorcore.models.shared.tensors import SparseRows
from rumorcore.models.threads.batch import ThreadBatch


def rvnn_by_node(network: TopDownRvNN, data: ThreadBatch) -> Tensor:
    """Posts' words are looked up for the whole batch at once, which favours this baseline."""
    tree, parents = network.tree, data.parent.tolist()
    states: list[Tensor] = []
    leaves: list[list[Tensor]] = [[] for _ in range(len(data))]
    answered = set(parents)
    for at, (x, owner) in enumerate(
        zip(network.posts(data).split(1), data.batch.tolist(), strict=True)
    ):
        context = states[parents[at]] if parents[at] >= 0 else torch.zeros(1, tree.out_channels)
        states.append(tree.cell(tree.input(x), context)[0])
        if at not in answered:
            leaves[owner].append(states[at])
    return network.classifier(torch.stack([torch.cat(own).amax(0) for own in leaves]), data)


def dense_rows(rows: SparseRows, width: int) -> Tensor:
    dense = torch.zeros(len(rows.offsets) - 1, width)
    dense[torch.repeat_interleave(rows.offsets.diff()), rows.columns] = rows.values
    return dense


class Padded:
    """Word graphs as [graphs, length] ids, [graphs, length, length] adjacency and a mask."""

    def __init__(self, graphs: Sequence[WordGraph], length: int) -> None:
        self.words = torch.zeros(len(graphs), length, dtype=torch.long)
        self.adjacency = torch.zeros(len(graphs), length, length)
        for at, graph in enumerate(graphs):
            own, size = WordGraphs.of([graph]), len(graph.words)
            self.words[at, :size] = own.words
            self.adjacency[at, :size, :size] = dense_rows(own.adjacency, size)
        self.mask = self.adjacency.any(2, keepdim=True).float()


class PaddedClaims:
    def __init__(self, items: Sequence[ClaimGraphs]) -> None:
        self.claims = Padded([item.claim for item in items], CLAIM_WORDS)
        self.evidence = Padded([g for item in items for g in item.evidence], EXCERPT_WORDS)
        self.counts = [len(item.evidence) for item in items]
        self.speakers = torch.tensor([item.speaker for item in items])
        self.publishers = torch.cat([torch.tensor(item.publishers) for item in items])


def _gated(layer: GatedGraphLayer, x: Tensor, adjacency: Tensor) -> Tensor:
    w_z, w_r, w_h = layer.from_message(adjacency @ layer.message(x)).chunk(3, -1)
    u_z, u_r = layer.from_state(x).chunk(2, -1)
    z, r = (w_z + u_z).sigmoid(), (w_r + u_r).sigmoid()
    return z * (w_h + layer.from_reset(r * x)).tanh() + (1 - z) * x


def _pooled(pool: AttentionPool, x: Tensor, mask: Tensor, query: Tensor) -> Tensor:
    assert pool.query is not None
    scores = pool.score((pool.node(x) + pool.query(query)[:, None]).tanh())
    return (scores.masked_fill(mask < 0.5, -torch.inf).softmax(1).mT @ x).flatten(1)


def _kept(layer: Refinement, x: Tensor, graphs: Padded) -> Tensor:
    redundancy = _gated(layer.scorer, layer.project(x), graphs.adjacency)
    scores = redundancy.detach().round(decimals=4).masked_fill(graphs.mask == 0, -torch.inf)
    rank = scores.argsort(dim=1, descending=True, stable=True).argsort(1)
    discards = (graphs.mask.sum(1, keepdim=True) * layer.share + 1e-4).long()
    soft = (-redundancy).sigmoid()
    return ((rank >= discards) + (soft - soft.detach())) * graphs.mask


def get_padded(network: GET, data: PaddedClaims) -> Tensor:
    x = network.words(data.claims.words)
    for layer in network.claim_layers:
        assert isinstance(layer, GatedGraphLayer)
        x = _gated(layer, x, data.claims.adjacency)
    claim = (x * data.claims.mask).sum(1) / data.claims.mask.sum(1)

    graphs, (first, second), (refinement,) = (
        data.evidence,
        network.evidence_layers,
        network.refinements,
    )
    assert isinstance(first, GatedGraphLayer) and isinstance(second, GatedGraphLayer)
    assert isinstance(refinement, Refinement)
    x = _gated(first, network.words(graphs.words), graphs.adjacency)
    keep = _kept(refinement, x, graphs)
    x = _gated(second, x, keep * graphs.adjacency * keep.mT)
    queries = claim.repeat_interleave(torch.tensor(data.counts), dim=0)
    pieces = _pooled(network.word_pool, x * keep, keep.detach(), queries)

    claim = torch.cat([claim, network.speakers(data.speakers)], dim=1)
    pieces = torch.cat([pieces, network.publishers(data.publishers)], dim=1)
    padded = pad_sequence(list(pieces.split(data.counts)), batch_first=True)
    evidence = _pooled(network.evidence_pool, padded, padded.any(2, keepdim=True), claim)
    return network.classifier(torch.cat([claim, evidence], dim=1))
