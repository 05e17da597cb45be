"""Transformers with random weights, for a machine that has neither the real ones nor a network."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from unittest.mock import patch

import torch
from huggingface_hub import constants

from benchmarks import data
from rumorcore.backends import lazy
from rumorcore.backends.encoder import DEFAULT_ENCODER, MULTILINGUAL_ENCODER
from rumorcore.backends.pair_model import ENGLISH_BASE, ENGLISH_LARGE, MULTILINGUAL_BASE
from rumorcore.backends.reranker import DEFAULT_RERANKER
from rumorcore.backends.transformer import Pretrained
from rumorcore.core.errors import NetworkError

_MINILM = {
    "model_type": "bert",
    "hidden_size": 384,
    "intermediate_size": 1_536,
    "num_hidden_layers": 6,
}
_DEBERTA = {
    "model_type": "deberta-v2",
    "hidden_size": 768,
    "intermediate_size": 3_072,
    "num_hidden_layers": 12,
    "num_attention_heads": 12,
    "relative_attention": True,
    "position_buckets": 256,
    "position_biased_input": False,
    "pos_att_type": ["p2c", "c2p"],
    "share_att_key": True,
    "norm_rel_ebd": "layer_norm",
    "id2label": {0: "entailment", 1: "neutral", 2: "contradiction"},
}
_LARGE = {
    "hidden_size": 1_024,
    "intermediate_size": 4_096,
    "num_hidden_layers": 24,
    "num_attention_heads": 16,
}
CONFIGURATIONS: dict[Pretrained, dict[str, Any]] = {
    DEFAULT_ENCODER: _MINILM,
    MULTILINGUAL_ENCODER: _MINILM | {"num_hidden_layers": 12, "vocab_size": 250_037},
    DEFAULT_RERANKER: _MINILM | {"id2label": {0: "score"}},
    ENGLISH_BASE: _DEBERTA | {"vocab_size": 128_100},
    ENGLISH_LARGE: _DEBERTA | _LARGE | {"vocab_size": 128_100},
    MULTILINGUAL_BASE: _DEBERTA | {"vocab_size": 251_000},
}
_MARKERS = {"pad_token": "[PAD]", "unk_token": "[UNK]", "cls_token": "[CLS]", "sep_token": "[SEP]"}


@contextmanager
def offline() -> Iterator[list[str]]:
    """Within it nothing is downloaded or kept. Yields the transformers that have a stand-in.

    A stand-in goes by the real one's name, so both caches are temporary ones.
    """
    with (
        tempfile.TemporaryDirectory() as scratch,
        patch.object(constants, "HF_HUB_OFFLINE", True),
        patch.dict(os.environ, RUMORCORE_CACHE=scratch),
        patch.object(lazy, "has_bfloat16", lambda: False),  # the CPU is the reference
    ):
        absent = []
        for source, configuration in CONFIGURATIONS.items():
            repository = f"models--{source.name.replace('/', '--')}"
            folder = Path(scratch, repository, "snapshots", str(source.revision))
            folder.parent.mkdir(parents=True)
            try:
                folder.symlink_to(source.folder())
            except NetworkError:
                write_stand_in(configuration, folder)
                absent.append(source.name)
        with patch.object(constants, "HF_HUB_CACHE", scratch):
            yield absent


def random_model(configuration: dict[str, Any]) -> Any:
    import transformers

    has_classes = "id2label" in configuration
    kind = (
        transformers.AutoModelForSequenceClassification if has_classes else transformers.AutoModel
    )
    return kind.from_config(transformers.AutoConfig.for_model(**configuration))


def write_stand_in(configuration: dict[str, Any], folder: Path) -> None:
    """Its tokenizer gives each of the invented texts' words one token."""
    import transformers

    transformers.logging.disable_progress_bar()
    torch.manual_seed(0)
    random_model(configuration).half().save_pretrained(folder)
    words = [*_MARKERS.values(), "[MASK]", *sorted({word.lower() for word in data.words()})]
    vocabulary = {word: at for at, word in enumerate(words)}
    transformers.BertTokenizer(vocabulary, **_MARKERS).save_pretrained(folder)
