import json
import shutil

import numpy as np
import pytest

from rumorcore.core.errors import CheckpointError
from rumorcore.core.fields import CASCADE_LABELS
from rumorcore.models.checkpoints.calibration import choose_labels
from rumorcore.models.checkpoints.locate import (
    PRETRAINED,
    default_ensembles,
    default_names,
    load_checkpoint,
)
from rumorcore.models.checkpoints.store import save
from rumorcore.models.table import NETWORKS
from tests.release import SECOND
from tests.support.cases import example


@pytest.mark.parametrize("name", [name for name in default_names() if name != "stance"])
def test_saving_and_loading_changes_no_prediction(name, predictor, tmp_path):
    save(load_checkpoint(name), tmp_path / "copy")
    case = example("bridge" if NETWORKS[name].reads == "cascade" else "bridge-claim")
    before, after = (predictor.using(own).predict(case) for own in (name, tmp_path / "copy"))
    assert before.probabilities == after.probabilities


def test_the_defaults_are_small_and_are_the_ensembles_members():
    members = default_ensembles().cascade.members
    assert members == {name: load_checkpoint(name).digest for name in members}
    assert set(default_names()) == {*members, "stance", "nli", "get"}
    assert sum(path.stat().st_size for path in PRETRAINED.rglob("*")) < 60_000_000


def change_config(folder, change):
    config = json.loads((folder / "config.json").read_bytes())
    change(config)
    (folder / "config.json").write_text(json.dumps(config))


@pytest.mark.parametrize(
    ("harm", "cause"),
    [
        (lambda at: (at / "model.safetensors").write_bytes(b"half"), "damaged: model.safetensors"),
        (lambda at: (at / "featurizer.json").unlink(), "damaged: featurizer.json is missing"),
        (lambda at: (at / "config.json").write_text("{"), "damaged: config.json"),
        (
            lambda at: change_config(at, lambda c: c["recipe"]["network"].update(width=3)),
            "do not fit",
        ),
        (lambda at: change_config(at, lambda c: c.update(format_version=99)), "newer rumorcore"),
    ],
)
def test_loading_is_strict(harm, cause, tmp_path):
    harm(folder := shutil.copytree(SECOND / "checkpoint", tmp_path / "copy"))
    with pytest.raises(CheckpointError, match=cause):
        load_checkpoint(str(folder))


def test_an_older_checkpoint_needs_the_stance_reader_that_it_was_trained_with(tmp_path):
    folder = shutil.copytree(SECOND / "checkpoint", tmp_path / "model")
    whole = load_checkpoint(str(folder)).featurizer.fingerprint
    reader = shutil.move(folder / "stance", tmp_path / "stance")  # where the defaults had it
    assert load_checkpoint(str(folder)).featurizer.fingerprint == whole
    (reader / "featurizer.json").write_text("{}")
    with pytest.raises(CheckpointError, match="stance reader that it was trained with"):
        load_checkpoint(str(folder))


def test_an_older_stance_reader_reads_as_it_did(predictor):
    older = predictor.using(SECOND / "checkpoint" / "stance").predict(example("bridge"))
    stored = json.loads((SECOND / "stances.json").read_bytes())
    assert older.stances == stored["stances"]
    assert older.stance_probabilities == pytest.approx(stored["stance_probabilities"], abs=2e-3)


def test_an_unknown_name_gets_a_suggestion():
    with pytest.raises(CheckpointError, match="Did you mean 'ebgcn'"):
        load_checkpoint("ebgnc")


def test_a_save_that_fails_leaves_the_old_checkpoint_whole(tmp_path, monkeypatch):
    save(load_checkpoint("ebgcn"), tmp_path / "own")
    with pytest.raises(CheckpointError, match="--overwrite"):
        save(load_checkpoint("psin"), tmp_path / "own")
    monkeypatch.setattr("rumorcore.core.outputs.write_file", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        save(load_checkpoint("psin"), tmp_path / "own", overwrite=True)
    assert load_checkpoint(str(tmp_path / "own")).config.model == "ebgcn"


def test_non_rumor_needs_more_than_one_half():
    probabilities = np.array([[0.5, 0.1, 0.3, 0.1], [0.51, 0.49, 0, 0]])
    assert choose_labels(probabilities, CASCADE_LABELS).tolist() == [2, 0]
