import subprocess
import sys

import numpy as np
import pytest
import torch

from rumorcore.backends.cache import DiskCache, MemoryCache, cached_rows
from rumorcore.backends.encoder import Encoder
from rumorcore.backends.onednn import use_onednn
from rumorcore.backends.transformer import batches_of_like_length

WHILE_ANOTHER_THREAD_IMPORTS = """
import importlib, sys, threading
from rumorcore.backends.encoder import DEFAULT_ENCODER, Encoder

DEFAULT_ENCODER.folder()
assert "transformers" not in sys.modules
other = threading.Thread(target=importlib.import_module, args=["transformers"])
other.start()
while "transformers" not in sys.modules:
    other.join(0.001)
print(Encoder(DEFAULT_ENCODER).encode(["The bridge is open."]).vectors.shape)
"""


@pytest.mark.parametrize("kind", [MemoryCache, DiskCache])
def test_no_input_is_computed_twice(kind):
    cache, asked = kind(), []

    def compute(new):
        asked.extend(new)
        yield range(len(new)), np.array([[len(text)] for text in new], dtype=np.float32)

    cached_rows(cache, "model", ["a", "bb", "a"], compute)
    rows = cached_rows(cache, "model", ["ccc", "bb"], compute)
    assert (asked, np.ravel(rows).tolist()) == (["a", "bb", "ccc"], [3, 2])


def test_batches_keep_to_their_token_budget():
    lengths = [5, 200, 6, 5, 90, 300] * 20
    batches = list(batches_of_like_length(lengths, 512))
    assert sorted(at for batch in batches for at in batch) == list(range(len(lengths)))
    assert max(len(batch) * max(lengths[at] for at in batch) for batch in batches) <= 512


def test_a_vector_does_not_depend_on_its_batch(encoder):
    def fresh(texts):
        alone = Encoder()
        alone._model = encoder.load()
        return alone.encode(texts)

    together = fresh(["the bridge fell", "", "a somewhat longer text than that", "word " * 300])
    np.testing.assert_allclose(
        fresh(["the bridge fell"]).vectors[0], together.vectors[0], atol=1e-6
    )
    assert together.cut.tolist() == [False, False, False, True]
    assert np.linalg.norm(together.vectors, axis=1) == pytest.approx([1, 0, 1, 1], abs=1e-5)


def test_onednn_gives_a_plain_network_its_own_answers():
    torch.manual_seed(0)
    network = torch.nn.Sequential(torch.nn.Linear(8, 16), torch.nn.Linear(16, 4, bias=False))
    x = torch.randn(5, 3, 8).transpose(0, 1)
    with torch.inference_mode():
        plain = network(x)
        use_onednn(network)
        torch.testing.assert_close(network(x), plain)


def test_a_model_loads_while_another_thread_imports_transformers():
    """As when a visitor pastes a message while the app warms up."""
    run = subprocess.run(
        [sys.executable, "-c", WHILE_ANOTHER_THREAD_IMPORTS], capture_output=True, text=True
    )
    assert run.stdout == "(1, 384)\n", run.stderr
