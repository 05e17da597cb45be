"""Which device is chosen, with torch told what cards it has."""

import pytest
import torch

from rumorcore.backends import devices
from rumorcore.core.errors import InputError

V100, A10, BLACKWELL = (7, 0), (8, 6), (12, 1)


@pytest.fixture
def cards(monkeypatch):
    def install(*capabilities):
        answers = {
            "is_available": lambda: True,
            "device_count": lambda: len(capabilities),
            "get_arch_list": lambda: ["sm_75", "sm_80", "sm_90a", "compute_120"],
            "get_device_capability": lambda card: capabilities[getattr(card, "index", card)],
            "get_device_name": lambda card: "Tesla V100",
        }
        for name, answer in answers.items():
            monkeypatch.setattr(torch.cuda, name, answer)
        devices.usable_gpus.cache_clear()

    yield install
    devices.usable_gpus.cache_clear()


def test_a_card_that_torch_has_no_kernels_for_is_passed_over(cards):
    cards(V100, A10, BLACKWELL)
    assert devices.usable_gpus() == [1, 2]
    assert str(devices.choose_device()) == str(devices.choose_device("cuda")) == "cuda:1"
    cards(V100)
    assert devices.choose_device().type == "cpu"
    with pytest.raises(InputError, match="cannot run on the Tesla V100"):
        devices.choose_device("cuda")


def test_emulated_bfloat16_does_not_count(cards):
    cards((7, 5), A10)
    found = [devices.has_bfloat16(torch.device(name)) for name in ("cuda:0", "cuda:1", "cpu")]
    assert found == [False, True, False]


def test_an_apple_gpu_is_used_only_when_it_is_asked_for(monkeypatch):
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: True)
    assert devices.choose_device("mps").type == "mps" != devices.choose_device().type
