"""Each layer against a plain loop over its equations."""

import pytest
import torch
from torch.nn.functional import elu, layer_norm, leaky_relu
from torch.testing import assert_close

from rumorcore.models.ebgcn.edge_inference import EdgeInference
from rumorcore.models.get.gated_graph import GatedGraphLayer
from rumorcore.models.get.refinement import Refinement
from rumorcore.models.get.word_graphs import WordGraph, WordGraphs
from rumorcore.models.psin import edge_attention
from rumorcore.models.psin.edge_attention import EdgeAttention
from rumorcore.models.psin.gated_text import GatedText
from rumorcore.models.psin.gradient_reversal import reverse_gradient
from rumorcore.models.psin.relational_gat import RelationalGAT
from rumorcore.models.psin.tree_gat import TreeGAT
from rumorcore.models.rvnn.tree_gru import TreeGRU
from rumorcore.models.shared.attention_pool import AttentionPool
from rumorcore.models.shared.two_stage import join_stages, split_stages

PARENT = [-1, 0, 1, 0, -1]
LEVELS = [torch.tensor(level) for level in ([0, 4], [1, 3], [2])]
EDGES = torch.tensor([[1, 2, 3, 0, 0, 1, 2, 3, 4], [0, 0, 1, 1, 0, 1, 2, 3, 4]])
WORDS = WordGraphs.of([WordGraph.of(list("abcde"), {})])


@pytest.fixture
def x():
    torch.manual_seed(0)
    return torch.randn(5, 4, requires_grad=True)


def recursive_unit(layer, x, context):
    w_r, w_z, w_h = layer.input(x).chunk(3)
    u_r, u_z = layer.gates.weight.chunk(2)
    r, z = (w_r + u_r @ context).sigmoid(), (w_z + u_z @ context).sigmoid()
    return (1 - z) * context + z * (w_h + layer.candidate.weight @ (context * r)).tanh()


def test_tree_gru_top_down(x):
    layer = TreeGRU(4, 3)

    def state(at):
        return recursive_unit(layer, x[at], torch.zeros(3) if PARENT[at] < 0 else state(PARENT[at]))

    states, _ = layer.top_down(x, torch.tensor(PARENT), LEVELS)
    assert_close(states, torch.stack([state(at) for at in range(5)]))


@pytest.mark.parametrize("mean", [False, True])
def test_tree_gru_bottom_up(x, mean):
    layer = TreeGRU(4, 3)

    def state(at):
        below = [state(child) for child in range(5) if PARENT[child] == at]
        context = sum(below, torch.zeros(3)) / (len(below) if mean and below else 1)
        return recursive_unit(layer, x[at], context)

    states, _ = layer.bottom_up(x, torch.tensor(PARENT), LEVELS, mean)
    assert_close(states, torch.stack([state(at) for at in range(5)]))


def gated_by_loop(layer, x, adjacency):
    rows = []
    for i, h in enumerate(x):
        a = sum(adjacency[i, j] * layer.message(x[j]) for j in range(len(x)))
        w_z, w_r, w_h = layer.from_message(a).chunk(3)
        u_z, u_r = layer.from_state(h).chunk(2)
        z, r = (w_z + u_z).sigmoid(), (w_r + u_r).sigmoid()
        rows.append(z * (w_h + layer.from_reset(r * h)).tanh() + (1 - z) * h)
    return torch.stack(rows)


@pytest.mark.parametrize("keep", [None, torch.tensor([[1.0], [0], [1], [1], [0]])])
def test_gated_graph_layer_and_its_gradient(x, keep):
    layer, dense = GatedGraphLayer(4), WORDS.adjacency @ torch.eye(5)
    expected = gated_by_loop(layer, x, dense if keep is None else keep * dense * keep.T)
    found = layer(x, WORDS.adjacency, keep)
    assert_close(found, expected)
    assert_close(*(torch.autograd.grad(own.square().sum(), x) for own in (found, expected)))


def test_refinement_discards_the_most_redundant_share_and_learns(x):
    layer = Refinement(4, share=0.4)
    scores = gated_by_loop(layer.scorer, layer.project(x), WORDS.adjacency @ torch.eye(5))[:, 0]
    keep = layer(x, WORDS.adjacency, WORDS.batch)
    assert keep[:, 0].tolist() == [float(at not in scores.topk(2).indices) for at in range(5)]
    keep.sum().backward()
    assert layer.project.weight.grad.any()


def test_attention_pool(x):
    layer, query = AttentionPool(4, 6, heads=2, query_channels=3), torch.randn(3, 3)
    pooled, _ = layer(x, torch.tensor([0, 0, 0, 2, 2]), 3, query)
    for graph, nodes in ((0, x[:3]), (2, x[3:])):
        scores = [layer.score((layer.node(h) + layer.query(query[graph])).tanh()) for h in nodes]
        assert_close(pooled[graph], (torch.stack(scores).softmax(0).T @ nodes).flatten())
    assert not pooled[1].any()


def test_edge_inference_and_its_consistency_loss(x):
    layer = EdgeInference(4, relations=3, channels=5)
    torch.manual_seed(1)
    weight, loss = layer(x, EDGES[:, :1])
    g = layer_norm(leaky_relu(layer.convolution((x[1] - x[0]).abs())).view(3, 5), [5])
    logits = torch.stack([layer.weight[t] @ g[t] + layer.bias[t] for t in range(3)])
    mean, log_variance = layer.gaussian @ g.flatten()
    torch.manual_seed(1)
    q = (mean + log_variance.exp().sqrt() * torch.randn(3)).softmax(0)
    assert_close(weight[0], logits.sigmoid().sum())
    assert_close(loss, (logits.softmax(0) * (logits.softmax(0) / q).log()).sum())
    assert layer.eval()(x, EDGES)[1] == layer.train()(x, EDGES[:, :0])[1] == 0


ATTENTIONS = {
    "fusion": (lambda: EdgeAttention(4, 2), lambda own, kind: (own.attention[0], 0)),
    "tree": (
        lambda: TreeGAT(4, 2, 2),
        lambda own, kind: (own.attention[0], own.position[kind + 2]),
    ),
    "relational": (
        lambda: RelationalGAT(4, 2),
        lambda own, kind: ([*own.attention, own.attention.sum(0)][kind], 0),
    ),
}


@pytest.mark.parametrize("chunked", [False, True])
@pytest.mark.parametrize("name", ATTENTIONS)
def test_graph_attention(x, name, chunked, monkeypatch):
    monkeypatch.setattr(edge_attention, "EDGES_AT_ONCE", 2)
    layer, terms = ATTENTIONS[name][0](), ATTENTIONS[name][1]
    kinds, rows = torch.arange(EDGES.size(1)) % 3, []
    for i in range(5):
        scores, messages = [], []
        for edge in (EDGES[1] == i).nonzero()[:, 0]:
            a, position = terms(layer, kinds[edge])
            messages.append(layer.sender(x[EDGES[0, edge]]))
            pair = leaky_relu(layer.receiver(x[i]) + messages[-1] + position, 0.2)
            scores.append((a * pair.view(2, 2)).sum(1))
        alpha = torch.stack(scores).softmax(0).repeat_interleave(2, dim=1)
        rows.append(elu((alpha * torch.stack(messages)).sum(0)) + x[i])
    with torch.set_grad_enabled(not chunked):
        assert_close(layer(x, EDGES, kinds)[0], torch.stack(rows))


def test_gated_text(x):
    layer, meta = GatedText(4, 2, 3), torch.randn(5, 2)
    for text, m, found in zip(x, meta, layer(x, meta), strict=True):
        gate = (layer.gate.weight[0] @ m + layer.gate.bias).sigmoid()
        assert_close(found, layer.output(torch.cat([gate * text, m])))


def test_gradient_reversal(x):
    assert_close(reverse_gradient(x, 0.1), x)
    reverse_gradient(x, 0.1).sum().backward()
    assert_close(x.grad, torch.full_like(x, -0.1))


def test_two_stages_join_to_what_they_were_split_from(x):
    odds, rumors = split_stages(x, 1)
    assert_close(odds.sigmoid(), 1 - x.softmax(1)[:, 1])
    assert_close(join_stages(odds, rumors, 1), x.log_softmax(1))
