from dataclasses import replace

import numpy as np
import pytest
import torch

from rumorcore.core import Cascade
from rumorcore.models.shared.network import Shape
from rumorcore.models.table import NETWORKS
from tests.support.cases import example, tree

CASES = {
    "cascade": lambda: [
        example("bridge"),
        Cascade(posts=[{"id": "1", "text": ""}]),
        example("library"),
        tree(range(30)),
    ],
    "claim": lambda: [example(f"{name}-claim") for name in ("bridge", "ferry", "wolves")],
}


@pytest.fixture(params=[n for n, kind in NETWORKS.items() if kind.gives == "verdict"])
def setting(request, predictor):
    """A fresh network, its featuriser and some items."""
    kind = NETWORKS[request.param]
    member = predictor.member("get" if kind.reads == "claim" else "psin")
    featurizer = member.checkpoint.featurizer
    if kind.reads == "cascade":
        featurizer = replace(featurizer, bios=True)  # the defaults leave them unread
    torch.manual_seed(0)
    shape = Shape(labels=member.checkpoint.labels, sizes=featurizer.sizes, topics=2)
    items = featurizer(CASES[kind.reads](), member.encoder)
    shipped = request.param in predictor.models and predictor.member(request.param)
    settings = shipped.network.settings if shipped else kind.settings_type()
    return kind(shape, settings), featurizer, items


def test_every_parameter_gets_a_gradient(setting):
    network, featurizer, items = setting
    network.requires_grad_()  # a recipe may freeze GET's word vectors
    targets = torch.arange(len(items)) % 2
    output = network(featurizer.collate(items), targets)
    loss = torch.nn.functional.cross_entropy(output.logits, targets)
    (loss + sum(output.losses.values())).backward()
    assert [
        name for name, p in network.named_parameters() if p.grad is None or not p.grad.any()
    ] == []


def test_a_result_does_not_depend_on_its_batch(setting):
    network, featurizer, items = setting
    for parameter in network.eval().parameters():
        torch.nn.init.normal_(parameter, std=0.1)
    together = network.log_probabilities([featurizer.collate(items)])
    alone = network.log_probabilities(featurizer.collate([item]) for item in items)
    np.testing.assert_allclose(together, alone, atol=1e-5)
    assert together.std(0).min() > 1e-4


def test_a_network_returns_the_weights_it_declares_and_keeps_nothing(setting):
    network, featurizer, items = setting
    before = [set(vars(module)) for module in network.eval().modules()]
    weights = network.run(featurizer.collate(items[:1])).weights
    assert weights.keys() == {view.key for view in network.shows}
    for view in network.shows:
        values, ceiling, _ = weights[view.key]
        assert 0 <= values.min() <= values.max() <= ceiling + 1e-6
        if view.is_share and view.on != "word":
            assert values.sum().item() == pytest.approx(1)
    assert [set(vars(module)) for module in network.modules()] == before


@pytest.mark.gpu
def test_a_gpu_agrees_with_the_cpu(setting):
    network, featurizer, items = setting
    on_cpu = network.eval().log_probabilities([featurizer.collate(items)])
    on_gpu = network.cuda().log_probabilities([featurizer.collate(items)])
    np.testing.assert_allclose(on_gpu, on_cpu, atol=1e-3)
