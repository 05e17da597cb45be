"""Every command, flag, exit code, recipe key and variable in the first manual."""

import json
import re

import pytest

import rumorcore
from tests.release import STORED
from tests.support.cases import labelled_claims, write_lines
from tests.support.server import serving

THREAD, CLAIM = STORED / "thread.json", STORED / "claim.json"
READING = "--column --encoding --date-order"
TRAINING = f"--out --labels --recipe --epochs --seed --encoder --device --data-dir {READING}"
FLAGS = {
    "app": "--model --port --address --no-browser --no-fetch --nli-model --device",
    "predict": "--model --format --out --overwrite --workers --scheduler --nli-model --device "
    + READING,
    "convert": READING,
    "report": "--out --conclusion --id --pseudonyms --graphml --model --nli-model --device "
    + READING,
    "download": "--data-dir --mirror",
    "train": f"--from --overwrite --processes {TRAINING}",
    "evaluate": f"--folds --work --nli-model {TRAINING}",
    "publish": "--private --dry-run",
}
CORPORA = "pheme rumoureval snopes politifact twitter15 twitter16 twitter-threads fever-symmetric"
CORPORA += " fool-me-twice climate-fever"
EVERY_TRAINING_KEY = """
[training]
epochs = 1
patience = 2
stop_on = "macro_f1"
batch_size = 64
learning_rate = 0.01
weight_decay = 0.0
loss = "squared-error"
weighting = "events"
cases_per_epoch = 64
average_epochs = 0.5
prefixes = 0.1
hide = 0.1
mixed_precision = true
seed = 3
"""
THREAD_KEYS = """
[features]
text = "tfidf"
vocabulary = 50

[network]
width = 8
text_width = 8
source_width = 4
text_gain = 2.0
text_dropout = 0.1
dropout = 0.1
meta = true
two_heads = false
network_share = 0.5

[rvnn-bu.network]
mean_of_children = false

[ebgcn.network]
relations = 2
edge_inference = true
edge_loss = 0.2
edge_dropout = 0.1
root_features = false

[psin.network]
heads = 2
max_levels = 3
user_graph = true
adversary = true
reversal = 0.5
"""
GET_KEYS = """
[features]
vocabulary = 50
word_width = 2
glove = "glove.txt"

[network]
refinements = 1
discard = 0.2
word_heads = 1
evidence_heads = 1
name_width = 4
tune_words = false
dropout = 0.1
"""


@pytest.mark.parametrize("name", FLAGS)
def test_each_command_has_its_flags(cli, name):
    run = cli(name, "--help")
    assert run.code == 0 and set(FLAGS[name].split()) <= set(re.findall(r"--[a-z-]+", run.out))


def test_exit_codes(cli, tmp_path):
    line = CLAIM.read_text("utf-8")
    (tmp_path / "some.jsonl").write_text(f"{line}{{oops\n{line}", "utf-8")
    assert cli("convert", CLAIM).code == 0
    assert cli("convert", tmp_path / "some.jsonl").code == 1
    assert cli("convert", tmp_path / "absent.json").code == 2


def test_predict_and_report(cli, tmp_path):
    out = tmp_path / "verdicts.jsonl"
    arguments = ["predict", THREAD, "--model", "psin", "--model", "nli", "--out", out]
    assert cli(*arguments, "--device", "cpu", "--format", "jsonl").code == 0
    found = json.loads(out.read_bytes())
    assert (list(found["models"]), list(found["claim"]["models"])) == (["psin"], ["nli"])
    assert cli(*arguments).code == 2
    assert cli(*arguments, "--overwrite").code == 0

    options = ["--conclusion", "It docked.", "--pseudonyms", "--graphml", tmp_path / "graphs"]
    assert cli("report", THREAD, "--out", tmp_path / "page.html", *options).code == 0
    assert "It docked." in (tmp_path / "page.html").read_text("utf-8")
    assert (tmp_path / "graphs" / "users.graphml").exists()


@pytest.mark.parametrize("model", ["rvnn-bu", "ebgcn", "psin", "get"])
def test_every_recipe_key_is_taken(cli, threads_file, tmp_path, monkeypatch, model):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "glove.txt").write_text("fake 1 0 2\npolice 0 1 1\nbridge 2 2 0\n")
    keys = GET_KEYS if model == "get" else THREAD_KEYS
    (tmp_path / "recipe.toml").write_text(keys + EVERY_TRAINING_KEY)
    claims = write_lines(tmp_path / "claims.jsonl", labelled_claims(60))
    data = claims if model == "get" else threads_file
    run = cli("train", model, data, "--recipe", "recipe.toml", "--out", "mine")
    assert run.code == 0, run.err
    assert (tmp_path / "mine" / "log.csv").exists()
    assert "model.safetensors" in cli("publish", "mine", "demo/mine", "--dry-run").out


def test_training_goes_on_from_a_stored_checkpoint(cli, threads_file, tmp_path):
    options = ["--from", STORED / "defaults" / "rvnn-td", "--epochs", 1, "--seed", 1]
    run = cli("train", "rvnn-td", threads_file, "--out", tmp_path / "mine", *options)
    assert run.code == 0, run.err
    assert "Hoax" in cli("predict", THREAD, "--model", tmp_path / "mine").out


@pytest.mark.parametrize("corpus", CORPORA.split())
def test_corpora_are_looked_for_in_the_data_folder(cli, corpus, tmp_path, monkeypatch):
    monkeypatch.setenv("RUMORCORE_DATA", str(tmp_path / "kept-here"))
    run = cli("train", "baseline", corpus, "--out", tmp_path / "mine")
    assert run.code == 2 and "kept-here" in run.err


def test_training_keeps_embeddings_in_the_cache_folder(cli, threads_file, tmp_path, monkeypatch):
    monkeypatch.setenv("RUMORCORE_CACHE", str(tmp_path / "cache"))
    assert cli("evaluate", "baseline", threads_file, "--folds", "event").code == 0
    assert any((tmp_path / "cache").iterdir())


def test_links_go_to_the_named_host_unless_fetching_is_off(monkeypatch):
    link, seen = "https://bsky.app/profile/demo.example/post/abc", []
    with serving(lambda request: seen.append(request) or (400, {"error": "NotFound"})) as address:
        monkeypatch.setenv("RUMORCORE_BLUESKY_API", address)
        for setting in ("off", "on"):
            monkeypatch.setenv("RUMORCORE_FETCH", setting)
            with pytest.raises(rumorcore.RumorcoreError):
                rumorcore.read(link)
            assert bool(seen) == (setting == "on")
