"""`--encoder` reads a model as sentence-transformers does, or refuses it by name."""

import json
import shutil

import numpy as np
import pytest

from rumorcore.backends.encoder import DEFAULT_ENCODER, MULTILINGUAL_ENCODER, Encoder, encoder_named
from rumorcore.backends.transformer import Pretrained
from rumorcore.core.errors import CheckpointError
from tests.release import STORED

TEXTS = ["the bridge is fake", "police", "is it true that the bridge fell " * 30]
POOLING, WHOLE = "1_Pooling/config.json", "config_sentence_transformers.json"


def changed(tmp_path, files):
    """A tiny encoder that has a prompt and a Dense module, with some files replaced or removed."""
    folder = shutil.copytree(STORED / "encoder", tmp_path / "tiny-encoder")
    for name, content in files.items():
        (folder / name).unlink()
        if content is not None:
            (folder / name).write_text(json.dumps(content))
    return folder


@pytest.mark.parametrize(
    "files",
    [
        {},
        {POOLING: {"word_embedding_dimension": 8, "pooling_mode_cls_token": True}},
        {WHOLE: {"prompts": {"query": "query: "}, "truncate_dim": 4}},
        {"modules.json": None, WHOLE: None, "sentence_bert_config.json": None},
    ],
    ids=["prompt and Dense", "first token", "no default prompt", "plain transformer"],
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


@pytest.mark.parametrize("name", ["model.safetensors", "2_Dense/model.safetensors"])
def test_a_cut_file_is_refused_by_name(tmp_path, name):
    file = changed(tmp_path, {}) / name
    file.write_bytes(file.read_bytes()[:200])
    with pytest.raises(CheckpointError, match="tiny-encoder cannot be used"):
        Encoder(encoder_named(tmp_path / "tiny-encoder")).load()


@pytest.mark.parametrize("source", [DEFAULT_ENCODER, MULTILINGUAL_ENCODER])
def test_the_built_in_encoders_match_sentence_transformers(source):
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(str(source.folder()), device="cpu")
    found = Encoder(encoder_named(source.name)).encode(TEXTS).vectors
    np.testing.assert_allclose(found, model.encode(TEXTS, normalize_embeddings=True), atol=1e-5)
