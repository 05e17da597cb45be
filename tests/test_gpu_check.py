"""The GPU check, rehearsed on a make-believe GPU with small transformers and no network."""

import json

import numpy as np
import pytest
import torch
import transformers
from huggingface_hub import constants

from benchmarks.gpu_check import __main__ as command
from benchmarks.gpu_check import checks, stand_ins
from rumorcore.core.settings import load_settings
from rumorcore.models.table import NETWORKS
from tests.support.gpu import GPU, make_believe_gpu


def run(tmp_path):
    with make_believe_gpu(), pytest.raises(SystemExit) as ending:
        command.main(["--device", str(GPU), "--out", str(tmp_path / "record.json")])
    return ending.value.code, json.loads((tmp_path / "record.json").read_bytes())


@pytest.fixture
def bare_machine(tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "empty"))
    monkeypatch.setenv("RUMORCORE_CACHE", str(tmp_path / "cache"))
    small = {"num_hidden_layers": 1, "intermediate_size": 32, "vocab_size": 2_000}
    for source, configuration in list(stand_ins.CONFIGURATIONS.items()):
        monkeypatch.setitem(stand_ins.CONFIGURATIONS, source, configuration | small)


def test_it_passes_with_no_transformer_at_hand_and_says_so(bare_machine, tmp_path, predictor):
    code, record = run(tmp_path)
    assert [check for check in record["checks"] if not check["passed"]] == [] and code == 0
    assert record["random_weights"] == [source.name for source in stand_ins.CONFIGURATIONS]
    names = {check["check"] for check in record["checks"]}
    assert names >= {f"Predicting with {name}" for name in predictor.models}
    assert names >= {f"Training {n}" for n, kind in NETWORKS.items() if kind.gives == "verdict"}
    assert not load_settings().cache.exists()  # random vectors are never kept


def test_the_make_believe_gpu_refuses_what_a_real_one_would():
    with make_believe_gpu():
        doubled = torch.ones(2).to(GPU) * 2
        assert doubled.device == GPU and doubled.cpu().numpy().tolist() == [2, 2]
        with pytest.raises(RuntimeError, match="both the GPU and the CPU"):
            doubled + torch.ones(2)
        with pytest.raises(TypeError, match="moved to the CPU"):
            doubled.numpy()


@pytest.mark.parametrize("wrong", [0.51, np.nan])
def test_a_difference_fails_and_the_other_checks_go_on(bare_machine, tmp_path, monkeypatch, wrong):
    two = [
        checks.Check("wrong", lambda: checks.agreement({"true": wrong}, {"true": 0.5})),
        checks.Check("right", lambda: checks.agreement({"true": 0.5001}, {"true": 0.5})),
    ]
    monkeypatch.setattr(command, "every_check", lambda device, size: two)
    monkeypatch.setattr(stand_ins, "CONFIGURATIONS", {})
    code, record = run(tmp_path)
    assert code == 1 and [check["passed"] for check in record["checks"]] == [False, True]


@pytest.mark.parametrize("source", stand_ins.CONFIGURATIONS, ids=lambda source: source.name)
def test_a_stand_in_has_the_shape_of_the_real_model(source):
    real = transformers.AutoConfig.from_pretrained(source.name, revision=source.revision)
    with torch.device("meta"):
        ours = stand_ins.random_model(stand_ins.CONFIGURATIONS[source])
        theirs = type(ours)(real)
    assert [p.shape for p in ours.parameters()] == [p.shape for p in theirs.parameters()]
    assert ours.config.num_attention_heads == real.num_attention_heads
