import json

import pytest

from rumorcore import read
from rumorcore.core import Review

CLAIM = "The harbour bridge has collapsed."
POST = f"{CLAIM} The ferry is running. Who knew? Share this! #harbour https://a.example/b"


@pytest.fixture
def story(tmp_path):
    path = tmp_path / "story.txt"
    path.write_text("1 March 2026\n\nThe harbour bridge has not collapsed. The ferry is running.")
    return path


def test_a_bad_article_is_named_and_the_others_are_read_and_saved(cli, story, tmp_path):
    empty, saved = tmp_path / "empty.pdf", tmp_path / "case.json"
    empty.touch()
    files = ["--evidence", empty, "--evidence", story]
    run = cli("check", CLAIM, *files, "--as-of", "2 March 2026", "--save", saved, "--format=jsonl")
    assert run.code == 1 and run.err.count("empty.pdf") == 1
    assert [found["bearing"] for found in json.loads(run.out)["passages"]] == ["refutes"]
    (case,) = read(saved)
    assert (case.claim, str(case.as_of), case.evidence[0].date) == (
        CLAIM,
        "2026-03-02",
        "2026-03-01",
    )


def test_each_claim_of_a_post_gets_its_own_verdict(cli, story):
    apart = cli("check", POST, "--evidence", story, "--format", "jsonl")
    assert [json.loads(line)["label"] for line in apart.out.splitlines()] == ["false", "true"]
    assert f"Claim: {CLAIM}" in apart.err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([" ", "--evidence", "story.txt"], "claim is empty"),
        ([CLAIM], "no evidence"),
        ([CLAIM, "--evidence", "story.txt", "--part", " "], "claim is empty"),
        (["Who knew? Share this!", "--evidence", "story.txt", "--split"], "nothing to check"),
        ([CLAIM, "--evidence", "absent.html"], "absent.html"),
        ([CLAIM, "--evidence", "reviewed.json"], "saved case"),
        ([CLAIM, "--evidence", "story.txt", "--as-of", "03/04/2026"], "--as-of"),
        ([CLAIM, "--evidence", "story.txt", "--as-of", "2026"], "--as-of"),
        ([CLAIM, "--evidence", "story.txt", "--save", "story.txt"], "files to read"),
        ([CLAIM, "--evidence", "story.txt", "--save", "reviewed.json"], "--overwrite"),
        ([CLAIM, "--evidence", "story.txt", "--save", "other.json"], "--overwrite"),
    ],
)
def test_bad_input_gets_one_message_and_changes_no_file(cli, story, monkeypatch, arguments, cause):
    monkeypatch.chdir(story.parent)
    reviewed = {"claim": CLAIM, "evidence": ["No."], "review": Review(rating="false").model_dump()}
    story.with_name("reviewed.json").write_text(json.dumps(reviewed))
    story.with_name("other.json").write_text(json.dumps({"claim": "Another claim."}))
    before = {path: path.read_bytes() for path in story.parent.iterdir()}
    code, out, err = cli("check", *arguments)
    (message,) = err.splitlines()
    assert (code, out) == (2, "") and cause in message
    assert {path: path.read_bytes() for path in story.parent.iterdir()} == before
