"""The steps in docs/architecture.md add a model and a format, and no other file has to change."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from tests.support.cases import labelled_threads

ROOT = Path(__file__).parents[1]
STEPS = re.findall(
    r"^```(py|ini|diff)\n# (\S+)\n(.*?)^```",
    (ROOT / "docs/architecture.md").read_text("utf-8"),
    re.M | re.S,
)
USE = """
from rumorcore.cli import main

def command(line):
    try:
        main(line.split())
    except SystemExit as ending:
        assert not ending.code, line

command("train toy posts.jsonl --labels labels.csv --out mine --epochs 10")
command("evaluate mine posts.jsonl --labels labels.csv")
command("predict posts.jsonl --model mine --out verdicts.jsonl")
command("report posts.jsonl --id t0-0 --model mine --out report.html")
command("publish mine demo/toy --dry-run")
"""


def follow_the_steps(copy):
    for kind, name, text in STEPS:
        path = copy / name
        if kind != "diff":
            assert not path.exists()
            path.parent.mkdir(exist_ok=True)
            path.write_text(text, "utf-8")
            continue
        code = path.read_text("utf-8")
        for hunk in text.split("@@\n"):
            before, after = (
                "".join(line[1:] for line in hunk.splitlines(True) if line[0] != other)
                for other in "+-"
            )
            assert code.count(before) == 1, f"{name} no longer has {before}"
            code = code.replace(before, after)
        path.write_text(code, "utf-8")


def test_a_toy_model_trains_on_a_toy_format(tmp_path):
    assert len(STEPS) == 5  # a folder or a file, and one row, for each
    shutil.copytree(ROOT / "rumorcore", tmp_path / "rumorcore")
    follow_the_steps(tmp_path)
    threads = labelled_threads(100)
    with (tmp_path / "posts.jsonl").open("w") as file:
        for thread in threads:
            ids = {post.id: f"{thread.id}/{post.id}" for post in thread.posts} | {"0": thread.id}
            chirps = [[ids[post.id], ids.get(post.parent), post.text] for post in thread.posts]
            print(json.dumps({"chirps": chirps}), file=file)
    rows = "".join(f"{thread.id},{thread.label},{thread.event}\n" for thread in threads)
    (tmp_path / "labels.csv").write_text(f"id,label,event\n{rows}")

    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    subprocess.run([sys.executable, "-c", USE], cwd=tmp_path, env=environment, check=True)
    verdicts = map(json.loads, (tmp_path / "verdicts.jsonl").read_text("utf-8").splitlines())
    labels = {verdict["id"]: verdict["label"] for verdict in verdicts}
    assert sum(labels[thread.id] == thread.label for thread in threads) >= 90
