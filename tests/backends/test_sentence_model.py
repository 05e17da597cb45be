"""`--encoder` reads a model as sentence-transformers does, or refuses it by name."""

import json
import shutil

import numpy as np
import pytest

from rumorcore.backends.encoder import Encoder, encoder_named
from rumorcore.backends.transformer import Pretrained
from rumorcore.core.errors import CheckpointError
from tests.release import STORED

TEXTS = ["the bridge is fake", "police", "is it true that the bridge fell " * 30]
POOLING, WHOLE = "1_Pooling/config.json", "config_sentence_transformers.json"
MODULES = json.loads((STORED / "encoder" / "modules.json").read_bytes())


def changed(tmp_path, files):
    """A tiny encoder that has a prompt and a Dense module, with some files replaced or removed."""
    folder = shutil.copytree(STORED / "encoder", tmp_path / "tiny-encoder")
    for name, content in files.items():
        (folder / name).unlink()
        if content is not None:
            (folder / name).write_text(json.dumps(content))
    return folder


def pooled(mode):
    return {"modules.json": MODULES[:2], POOLING: {"embedding_dimension": 8, "pooling_mode": mode}}


@pytest.mark.parametrize(
    "files",
    [
        {},
        {POOLING: {"word_embedding_dimension": 8, "pooling_mode_cls_token": True}},
        {WHOLE: {"prompts": {"query": "query: "}, "truncate_dim": 4}},
        {"modules.json": None, WHOLE: None, "sentence_bert_config.json": None},
        pooled(["max", "mean_sqrt_len_tokens", "weightedmean", "lasttoken", "mean"]),
    ],
    ids=["prompt and Dense", "first token", "no default prompt", "plain transformer", "poolings"],
)
def test_vectors_are_those_of_sentence_transformers(tmp_path, files):
    from sentence_transformers import SentenceTransformer

    folder = changed(tmp_path, files)
    expected = SentenceTransformer(str(folder), device="cpu").encode(
        TEXTS, normalize_embeddings=True
    )
    found = Encoder(encoder_named(folder)).encode(TEXTS).vectors
    np.testing.assert_allclose(found, expected, atol=1e-5)


def test_the_two_readings_of_one_folder_share_no_cached_vector():
    new = Encoder(encoder_named(STORED / "encoder"))
    old = Encoder(Pretrained(name=new.source.name), cache=new.cache)
    assert [encoder.encode(TEXTS).vectors.shape[1] for encoder in (new, old)] == [6, 8]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"modules.json": [*MODULES, {"path": "3", "type": "other.Dense"}]}, "other.Dense module"),
        ({"modules.json": MODULES[1:]}, "modules are Pooling, Dense"),
        ({"2_Dense/model.safetensors": None}, "no model.safetensors"),
        ({"2_Dense/model.safetensors": "cut"}, "damaged"),
        ({POOLING: {"include_prompt": False}}, "leaves out its prompt"),
    ],
)
def test_what_would_be_misread_is_refused_by_name(tmp_path, files, cause):
    with pytest.raises(CheckpointError, match=f"tiny-encoder cannot be used .*{cause}"):
        encoder_named(changed(tmp_path, files))


@pytest.mark.parametrize("name", ["model.safetensors", "tokenizer.json"])
def test_a_cut_file_gets_one_message(tmp_path, name):
    file = changed(tmp_path, {}) / name
    file.write_bytes(file.read_bytes()[:2_000])
    with pytest.raises(CheckpointError, match="download it again"):
        Encoder(encoder_named(file.parent)).load()
