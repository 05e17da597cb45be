"""Files that the first release wrote open whole, and its checkpoints predict what they did."""

import csv
import io
import json
import shutil
from pathlib import Path

import pytest

import rumorcore
from tests.release import STORED, assert_kept

EXPECTED = json.loads((STORED / "probabilities.json").read_bytes())


def folder_of(name, tmp_path):
    if name == "defaults/get":  # still the default, so there is no second copy of its 9 MB
        return Path(rumorcore.__file__).parent / "pretrained" / "get"
    if name != "trained/other-encoder":
        return STORED / name
    folder = shutil.copytree(STORED / name, tmp_path / "other-encoder")
    config = json.loads((folder / "config.json").read_bytes())
    config["encoder"]["name"] = str(STORED / "encoder")
    (folder / "config.json").write_text(json.dumps(config))
    return folder


@pytest.mark.parametrize("name", EXPECTED)
def test_a_checkpoint_gives_the_same_probabilities(name, predictor, tmp_path):
    cases = rumorcore.read(STORED / ("claims.jsonl" if name.endswith("/get") else "threads.jsonl"))
    predictions = predictor.using([str(folder_of(name, tmp_path))]).predict(cases)
    for prediction, expected in zip(predictions, EXPECTED[name], strict=True):
        assert prediction.probabilities == pytest.approx(expected, abs=1e-4), prediction.id


@pytest.mark.parametrize("name", ["thread.json", "claim.json", "threads.jsonl", "claims.jsonl"])
def test_a_case_opens_whole(name):
    lines = (STORED / name).read_text("utf-8").splitlines()
    for line, case in zip(lines, rumorcore.read(STORED / name), strict=True):
        assert_kept(json.loads(line), json.loads(case.to_json()))


def test_a_prediction_opens_whole():
    for line in (STORED / "predictions.jsonl").read_text("utf-8").splitlines():
        stored = json.loads(line)
        assert_kept(stored, json.loads(rumorcore.Prediction(**stored).to_json()))


@pytest.mark.parametrize(
    "unknown", [{"review": "looks fine"}, {"review": [1]}, {"review": {"rating": 4}}, {"as_of": []}]
)
def test_keys_that_were_unknown_then_may_have_any_shape(unknown, tmp_path):
    for name in ("thread.json", "claim.json"):
        stored = json.loads((STORED / name).read_bytes())
        stored["evidence"][0] |= {"date": {"year": 2026}, "rating": 4.5, "title": ["a"]}
        (tmp_path / name).write_text(json.dumps(stored | unknown))
        (case,) = rumorcore.read(tmp_path / name)
        assert case.evidence[0].text == stored["evidence"][0]["text"]


def test_csv_columns_keep_their_names_and_order(cli):
    old = next(csv.reader((STORED / "predictions.csv").read_text("utf-8-sig").splitlines()))
    run = cli("predict", STORED / "thread.json", STORED / "claim.json", "--format", "csv")
    assert next(csv.reader(io.StringIO(run.out)))[: len(old)] == old


def test_a_scores_file_keeps_its_keys(cli, threads_file, tmp_path):
    out = tmp_path / "scores.json"
    assert cli("evaluate", STORED / "trained" / "ebgcn", threads_file, "--out", out).code == 0
    keys, scores = (
        json.loads((STORED / "score-keys.json").read_bytes()),
        json.loads(out.read_bytes()),
    )
    assert scores.keys() >= set(keys["top"])
    assert next(iter(scores["models"].values())).keys() >= set(keys["model"])
    assert scores["cases"][0].keys() >= set(keys["case"])
