import numpy as np
import pytest
import torch
from transformers import AutoModelForSequenceClassification

from rumorcore.backends.pair_model import ENGLISH_BASE, Pair, PairModel

CLAIM = "The bridge has collapsed."
PAIRS = [
    Pair(("The bridge is open.", "Buses cross it as usual."), CLAIM),
    Pair(("It fell at noon.",), CLAIM),
    # Long enough for the wide buckets, and for attention to take the heads in several steps.
    Pair(tuple(f"Bus {number} crossed the river." for number in range(45)), CLAIM),
]


@pytest.fixture(scope="module")
def model(predictor):
    return predictor.bases.pair_model(ENGLISH_BASE)


def test_it_gives_the_logits_of_transformers(model):
    plain = AutoModelForSequenceClassification.from_pretrained(
        ENGLISH_BASE.folder(), dtype=torch.float32
    )
    tokenizer = model.load().transformer.tokenizer
    for pair, ours in zip(PAIRS, model.read(PAIRS), strict=True):
        tokens = tokenizer(" ".join(pair.parts), pair.hypothesis, return_tensors="pt")
        with torch.inference_mode():
            expected = plain(**tokens).logits[0]
        np.testing.assert_allclose(ours.logits, expected[[0, 2, 1]], atol=1e-4)


def test_bfloat16_is_close_and_does_not_depend_on_the_batch(model):
    narrow = PairModel(ENGLISH_BASE, bfloat16=True).load()
    together = dict(narrow.rows(PAIRS))
    for at, exact in enumerate(model.read(PAIRS)):
        ((_, alone),) = narrow.rows([PAIRS[at]])
        np.testing.assert_allclose(alone, together[at], atol=1e-4)
        np.testing.assert_allclose(alone[:3], exact.logits, atol=0.15)
