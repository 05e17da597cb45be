"""Writes `stored/`: what a user of the first release could have kept, and what it predicted.

It must run with that release's code, so there is no reason to run it again:

    git worktree add ../first-release 10aca15
    cd ../first-release && PYTHONPATH=. python PATH/TO/tests/release/write.py
"""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import torch
from safetensors.torch import save_file
from transformers import BertConfig, BertModel, BertTokenizer

import rumorcore
from tests.support.cases import labelled_claims, labelled_threads, write_lines

STORED = Path(__file__).resolve().parent / "stored"
PACKAGE = Path(rumorcore.__file__).parent
THREAD_MODELS = ("rvnn-bu", "rvnn-td", "ebgcn", "psin")
SMALL = "[network]\nwidth = 8\ntext_width = 8\n"
BY_WORDS = '[features]\ntext = "{}"\nvocabulary = 100\n'
# Folder: the model, and its recipe.
CHECKPOINTS = {
    **{model: (model, SMALL) for model in THREAD_MODELS},
    "baseline": ("baseline", ""),
    "get": ("get", "[features]\nword_width = 8\n"),
    "tfidf": ("rvnn-bu", SMALL + BY_WORDS.format("tfidf")),
    "counts": ("ebgcn", SMALL + BY_WORDS.format("counts")),
    "other-encoder": ("rvnn-td", SMALL),
}

THREAD = {
    "id": "ferry",
    "label": "false",
    "event": "storm",
    "platform": "twitter",
    "unseen_replies": 2,
    "posts": [
        {
            "id": "1",
            "text": "BREAKING: the night ferry has SUNK!! #storm https://news.example/ferry",
            "user": "a",
            "time": "2026-03-01T09:00:00Z",
            "url": "https://social.example/1",
            "attachments": [
                {"kind": "link", "text": "Ferry lost in storm", "url": "https://news.example/ferry"}
            ],
        },
        {"id": "2", "parent": "1", "text": "@demo_alerts  Not true, I am on it", "user": "b"},
        {"id": "3", "parent": "2", "text": "Source? Really??", "time": "2026-03-01T09:07:00Z"},
        {"id": "4", "parent": "1", "text": "", "missing": True},
        {"id": "5", "parent": "4", "text": "It’s not a hoax &amp; police confirm it", "user": "a"},
        {"id": "6", "parent": "1", "text": "Fake. The café photo is from 2017 😡", "user": "c"},
        {"id": "7", "parent": "6", "text": "RT @demo_sailor: stay safe " * 60, "user": "b"},
    ],
    "users": [
        {
            "id": "a",
            "name": "demo_alerts",
            "description": "News as it happens",
            "followers": 120,
            "following": 80,
            "posts": 900,
            "verified": False,
            "created": "2025-01-01",
        },
        {"id": "b", "name": "demo_sailor", "verified": True},
    ],
    "follows": [["b", "a"]],
    "claim": "The night ferry has sunk",
    "evidence": [{"text": "The night ferry docked safely.", "publisher": "port.example"}],
}
CLAIM = {
    "id": "zoo",
    "claim": "The city zoo has closed",
    "speaker": "Demo Alerts",
    "label": "false",
    "event": "zoo",
    "evidence": [
        {"text": "The zoo is open.", "publisher": "zoo.example", "url": "https://zoo.example/a"},
        {"text": "The zoo has closed for good.", "enabled": False},
        {
            "text": "The council met to discuss the roads and the budget for next year. " * 20
            + "A viral post says that the zoo has closed. That is false, its director said."
        },
    ],
}


def command(*arguments):
    subprocess.run([sys.executable, "-m", "rumorcore", *map(str, arguments)], check=True)


def write_json(path, value):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(value, indent=1) + "\n", "utf-8")


def write_encoder(folder):
    """A tiny encoder with a prompt and a Dense module, both of which the release ignored."""
    letters = "abcdefghijklmnopqrstuvwxyz"
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *(f"##{c}" for c in letters)]
    BertTokenizer(vocab={token: at for at, token in enumerate(tokens)}).save_pretrained(folder)
    torch.manual_seed(0)
    config = BertConfig(
        vocab_size=len(tokens),
        hidden_size=8,
        num_hidden_layers=1,
        num_attention_heads=1,
        intermediate_size=8,
        max_position_embeddings=64,
        initializer_range=0.5,
    )
    BertModel(config).save_pretrained(folder)
    paths = {"Transformer": "", "Pooling": "1_Pooling", "Dense": "2_Dense"}
    modules = [
        {"idx": at, "name": str(at), "path": path, "type": f"sentence_transformers.models.{kind}"}
        for at, (kind, path) in enumerate(paths.items())
    ]
    write_json(folder / "modules.json", modules)
    write_json(folder / "sentence_bert_config.json", {"max_seq_length": 64})
    write_json(
        folder / "config_sentence_transformers.json",
        {"prompts": {"query": "query: "}, "default_prompt_name": "query"},
    )
    write_json(
        folder / "1_Pooling" / "config.json",
        {"word_embedding_dimension": 8, "pooling_mode_mean_tokens": True},
    )
    dense = {"in_features": 8, "out_features": 6, "bias": True}
    dense["activation_function"] = "torch.nn.modules.activation.Tanh"
    write_json(folder / "2_Dense" / "config.json", dense)
    weights = {"linear.weight": torch.randn(6, 8), "linear.bias": torch.randn(6)}
    save_file(weights, folder / "2_Dense" / "model.safetensors")


def write_checkpoints(scratch):
    from rumorcore.cli import main

    threads = write_lines(scratch / "threads.jsonl", labelled_threads(80))
    claims = write_lines(scratch / "claims.jsonl", labelled_claims(80))
    for name, (model, recipe) in CHECKPOINTS.items():
        (scratch / "recipe.toml").write_text(recipe)
        arguments = ["train", model, claims if model == "get" else threads, "--epochs", 3]
        arguments += ["--recipe", scratch / "recipe.toml", "--out", STORED / "trained" / name]
        if name == "other-encoder":
            arguments += ["--encoder", STORED / "encoder"]
        try:
            main(list(map(str, arguments)))
        except SystemExit as ending:
            assert not ending.code
    for name in THREAD_MODELS:
        shutil.copytree(PACKAGE / "pretrained" / name, STORED / "defaults" / name)


def write_predictions(scratch):
    thread, claim = rumorcore.Cascade(**THREAD), rumorcore.Claim(**CLAIM)
    (STORED / "thread.json").write_text(thread.to_json() + "\n", "utf-8")
    (STORED / "claim.json").write_text(claim.to_json() + "\n", "utf-8")
    examples = [PACKAGE / "examples" / f"{name}.json" for name in ("bridge", "bridge-claim")]
    bridge, bridge_claim = rumorcore.read(*examples)
    threads = [thread.replace(evidence=(), claim=None), bridge, *labelled_threads(4, seed=1)]
    claims = [claim, bridge_claim, *labelled_claims(4, seed=1)]
    write_lines(STORED / "threads.jsonl", threads)
    write_lines(STORED / "claims.jsonl", claims)

    folders = {f"{path.parent.name}/{path.name}": path for path in STORED.glob("*/*/")}
    folders["defaults/get"] = PACKAGE / "pretrained" / "get"
    predictor, expected = rumorcore.Predictor(device="cpu"), {}
    for name, folder in sorted(folders.items()):
        if not name.startswith("encoder"):
            cases = claims if name.endswith("/get") else threads
            predictions = predictor.using([str(folder)]).predict(cases)
            expected[name] = [prediction.probabilities for prediction in predictions]
    write_json(STORED / "probabilities.json", expected)

    for suffix in ("jsonl", "csv"):
        out = STORED / f"predictions.{suffix}"
        command("predict", STORED / "thread.json", STORED / "claim.json", "--out", out)
    arguments = [STORED / "trained" / "ebgcn", scratch / "threads.jsonl"]
    command("evaluate", *arguments, "--out", scratch / "scores.json")
    scores = json.loads((scratch / "scores.json").read_bytes())
    keys = {"top": sorted(scores), "model": sorted(next(iter(scores["models"].values())))}
    write_json(STORED / "score-keys.json", keys | {"case": sorted(scores["cases"][0])})


def forget_this_machine():
    """The checkpoint names its encoder by an absolute path. The test puts its own there."""
    for path in (STORED / "trained" / "other-encoder").glob("*"):
        if path.suffix in (".json", ".md") and path.name != "featurizer.json":
            text = path.read_text("utf-8").replace(str(STORED / "encoder"), "ENCODER")
            path.write_text(text, "utf-8")


if __name__ == "__main__":
    shutil.rmtree(STORED, ignore_errors=True)
    write_encoder(STORED / "encoder")
    with tempfile.TemporaryDirectory() as folder:
        write_checkpoints(Path(folder))
        write_predictions(Path(folder))
    forget_this_machine()
