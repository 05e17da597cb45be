import csv
import io
import json
import subprocess
import sys

import pytest

from rumorcore import examples, read
from tests.support import exports
from tests.support.cases import tree, write_lines

BRIDGE = examples.path_of("bridge")
POST = {"id": "1", "text": "words"}


@pytest.mark.parametrize("verb", ["convert", "predict"])
@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ('{"posts": [{"id": "1", "te', "cut off"),
        ("<html><body>Blocked</body></html>", "HTML"),
        (json.dumps({"posts": [POST | {"parent": "1"}]}), "cycle"),
        (json.dumps({"posts": [POST, POST | {"text": "other"}]}), "Two different posts"),
    ],
)
def test_bad_input_gets_one_message_and_exit_code_2(cli, tmp_path, verb, content, cause):
    (tmp_path / "bad.json").write_text(content)
    code, out, err = cli(verb, tmp_path / "bad.json")
    (message,) = err.splitlines()
    assert (code, out) == (2, "") and "bad.json" in message and cause in message


def test_a_claim_with_no_evidence_converts_but_cannot_be_predicted(cli, tmp_path):
    (tmp_path / "bare.json").write_text(json.dumps({"claim": "It fell", "evidence": []}))
    assert cli("convert", tmp_path / "bare.json").code == 0
    run = cli("predict", tmp_path / "bare.json", "--out", tmp_path / "rows.csv")
    assert run.code == 2 and "bare.json" in run.err and "no evidence" in run.err
    assert [path.name for path in tmp_path.iterdir()] == ["bare.json"]


def test_convert_keeps_a_reviews_good_entries_and_names_what_it_leaves_out(cli, tmp_path):
    posts = [{"id": 1, "text": "It fell", "time": "2026"}]
    posts += [{"id": at, "parent": 1, "text": "No"} for at in (2, 3)]
    review = {"rating": "flase", "stances": {"2": "deny", "3": "suport"}}
    (path := tmp_path / "a.json").write_text(json.dumps({"posts": posts, "review": review}))
    run = cli("convert", path)
    case = json.loads(run.out)
    assert case["review"]["stances"] == {"2": "deny"} and "time" not in case["posts"][0]
    assert all(named in run.err for named in ("flase", "suport", "'2026' is not a date"))


def test_one_bad_line_is_named_and_gives_exit_code_1(cli, tmp_path):
    (tmp_path / "many.jsonl").write_text(f"{tree([]).to_json()}\n{{oops\n{tree([0]).to_json()}\n")
    code, out, err = cli("convert", tmp_path / "many.jsonl")
    assert (code, len(out.splitlines())) == (1, 2)
    assert "line 2" in err and "Read 3 posts in 2 threads." in err


def test_convert_takes_column_names_and_imports_no_torch(tmp_path):
    (tmp_path / "own.csv").write_text(exports.table("id,parent,Said,user,time"))
    arguments = [
        "-X",
        "importtime",
        "-m",
        "rumorcore",
        "convert",
        "own.csv",
        "--column",
        "text=Said",
    ]
    run = subprocess.run([sys.executable, *arguments], cwd=tmp_path, capture_output=True, text=True)
    assert json.loads(run.stdout)["posts"][1]["text"] == "Source?"
    assert "pydantic" in run.stderr and "torch" not in run.stderr


def test_help_imports_no_large_library():
    arguments = [sys.executable, "-X", "importtime", "-m", "rumorcore", "--help"]
    run = subprocess.run(arguments, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert "typer" in imported and not imported & {"torch", "scipy", "networkx", "pandas"}


def test_predict_gives_what_the_library_gives_in_order(cli, predictor):
    files = [BRIDGE, examples.path_of("ferry-claim"), examples.path_of("library")]
    rows = [
        json.loads(line) for line in cli("predict", *files, "--format", "jsonl").out.splitlines()
    ]
    for row, expected in zip(rows, predictor.predict(read(*files)), strict=True):
        assert (row["id"], row["kind"], row["label"]) == (
            expected.id,
            expected.kind,
            expected.label,
        )
        assert row["probabilities"] == pytest.approx(expected.probabilities, abs=1e-5)


def test_the_table_uses_a_users_own_class_names(cli, own_model):
    assert "Hoax" in cli("predict", BRIDGE, "--model", own_model).out


def test_formulas_stay_text_in_csv_and_escapes_stay_out_of_the_terminal(cli, tmp_path):
    cases = [tree([], [f"{start}SUM(A1)\x1b[2J"], id=f"{start}1") for start in "=+-@"]
    data = write_lines(tmp_path / "cases.jsonl", cases)
    rows = list(csv.DictReader(io.StringIO(cli("predict", data, "--format", "csv").out)))
    assert [row["id"] + row["text"][:2] for row in rows] == [f"'{s}1'{s}" for s in "=+-@"]
    assert "\x1b" not in cli("predict", data).out


def test_report_joins_a_cascade_and_a_claim(cli, tmp_path):
    options = ["--out", tmp_path / "page.html", "--graphml", tmp_path, "--conclusion", "It stands."]
    options.append("--appendix")
    assert cli("report", BRIDGE, examples.path_of("bridge-claim"), *options).code == 0
    page = (tmp_path / "page.html").read_text("utf-8")
    assert page.index("It stands.") < page.index("Deciding sentence") < page.index("Every post")
    assert {path.name for path in tmp_path.glob("*.graphml")} == {"posts.graphml", "users.graphml"}


def test_report_asks_which_of_many_cases(cli, threads_file, tmp_path):
    assert (
        "Choose one with --id: t0-0"
        in cli("report", threads_file, "--out", tmp_path / "a.html").err
    )
