import pytest
import torch
from transformers import AutoModelForSequenceClassification

from rumorcore.backends.pair_model import ENGLISH_BASE, Pair, PairModel

PAIRS = [
    Pair(("The bridge is open.", "Buses cross it as usual."), "The bridge has collapsed."),
    Pair(("It fell at noon.",), "The bridge has collapsed."),
]


@pytest.fixture(scope="module")
def model():
    return PairModel(ENGLISH_BASE)


def test_the_table_of_words_alone_stays_as_stored(model):
    weights = model.load().transformer.model.named_parameters()
    narrow = [name for name, weight in weights if weight.dtype != torch.float32]
    assert narrow == ["deberta.embeddings.word_embeddings.weight"]


def test_loading_leaves_the_default_type_alone_for_other_threads(monkeypatch):
    asked = []
    monkeypatch.setattr(torch, "set_default_dtype", asked.append)
    PairModel(ENGLISH_BASE).load()
    assert set(asked) <= {torch.float32}


def test_both_passes_give_the_logits_of_transformers_in_float32(model):
    plain = AutoModelForSequenceClassification.from_pretrained(
        ENGLISH_BASE.folder(), dtype=torch.float32
    )
    ours = model.load().transformer
    for pair, packed in zip(PAIRS, model.read(PAIRS), strict=True):
        tokens = ours.tokenizer(" ".join(pair.parts), pair.hypothesis, return_tensors="pt")
        with torch.inference_mode():
            expected, padded = plain(**tokens).logits[0], ours.model(**tokens).logits[0]
        close = {"atol": 1e-4, "rtol": 0}
        torch.testing.assert_close(padded, expected, **close)
        torch.testing.assert_close(torch.tensor(packed.logits), expected[[0, 2, 1]], **close)
