import csv
import subprocess

import numpy as np
import pytest

from rumorcore.backends.encoder import DEFAULT_ENCODER
from rumorcore.models.checkpoints.locate import load_checkpoint
from rumorcore.models.table import NETWORKS
from rumorcore.training.corpora import Corpus
from rumorcore.training.examples import Examples
from rumorcore.training.grouping import with_stories
from rumorcore.training.recipe import load_recipe
from rumorcore.training.splits import single_split
from rumorcore.training.task import Task
from rumorcore.training.train import train_checkpoint
from tests.support.cases import labelled_claims, labelled_threads, tree, write_lines

MAKERS = {"cascade": labelled_threads, "claim": labelled_claims}


def share_right(predictor, model, cases):
    found = predictor.using(model).predict(cases)
    return np.mean([own.label == case.label for own, case in zip(found, cases, strict=True)])


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=pytest.mark.gpu)])
@pytest.mark.parametrize("name", [n for n, kind in NETWORKS.items() if kind.gives == "verdict"])
def test_every_model_learns_a_users_own_classes(name, device, cli, predictor, tmp_path):
    make, out = MAKERS[NETWORKS[name].reads], tmp_path / "model"
    data = write_lines(tmp_path / "data.jsonl", make(500))
    run = cli("train", name, data, "--out", out, "--epochs", 5, "--device", device)
    assert run.code == 0 and "F1, Hoax" in run.out
    assert ("like stories" in run.err) == (name == "get")  # only the claims have no events
    assert share_right(predictor, out, make(100, seed=1)) >= 0.9
    assert sorted(path.name for path in tmp_path.iterdir()) == ["data.jsonl", "model"]


def test_a_killed_run_resumes_to_the_weights_of_an_unbroken_one(fitter, tmp_path, monkeypatch):
    examples = Examples([Corpus("own", labelled_threads(80))])
    recipe = load_recipe("ebgcn").with_training(epochs=4, average_epochs=1, prefixes=0.3, hide=0.3)
    train_checkpoint(recipe, examples, tmp_path / "unbroken", fitter)
    step, epochs = Task.training_step, []

    def dies_once_in_each_fit(self, batch):
        epochs.append((not self.validates, self.current_epoch))
        if self.current_epoch == 1 and epochs.count(epochs[-1]) == 1:
            raise MemoryError
        return step(self, batch)

    monkeypatch.setattr(Task, "training_step", dies_once_in_each_fit)
    for _ in ("validated", "final"):
        with pytest.raises(MemoryError):
            train_checkpoint(recipe, examples, tmp_path / "resumed", fitter)
        assert not (tmp_path / "resumed").exists()
    train_checkpoint(recipe, examples, tmp_path / "resumed", fitter)
    assert epochs == sorted(epochs)
    digests = {load_checkpoint(str(tmp_path / name)).digest for name in ("unbroken", "resumed")}
    assert len(digests) == 1
    with (tmp_path / "resumed" / "log.csv").open() as log:
        assert [row["epoch"] for row in csv.DictReader(log)] == ["1", "2", "3", "4"]


def test_two_processes_train_one_model(command, threads_file, predictor, tmp_path):
    options = ["--out", tmp_path / "model", "--epochs", "2", "--processes", "2", "--device", "cpu"]
    subprocess.run([*command, "train", "ebgcn", threads_file, *options], check=True)
    assert share_right(predictor, tmp_path / "model", labelled_threads(50, seed=1)) >= 0.9


def test_a_checkpoint_remembers_its_encoder_and_its_language(cli, predictor, tmp_path):
    spanish = "El puente del puerto se ha derrumbado esta mañana, dicen los vecinos"
    cases = [tree([0], [spanish, f"es {label}"], label=label) for label in ("falso", "cierto") * 10]
    data, folder = write_lines(tmp_path / "data.jsonl", cases), DEFAULT_ENCODER.folder()
    cli("train", "baseline", data, "--out", tmp_path / "model", "--encoder", folder)
    config = load_checkpoint(str(tmp_path / "model")).config
    assert (config.encoder.name, config.languages) == (str(folder.resolve()), ["es"])
    english = tree([], ["The harbour bridge collapsed this morning, the neighbours are saying"])
    found = predictor.using(tmp_path / "model").predict([cases[0], english])
    assert ["other-language" in [n.code for n in own.warnings] for own in found] == [False, True]


def test_with_no_events_no_story_falls_on_both_sides(fitter):
    examples = with_stories(
        Examples([Corpus("own", labelled_threads(200, events=0))]), fitter.bases
    )
    train, _, test = ({examples.cases[at].text for at in rows} for rows in single_split(examples))
    assert examples.is_grouped and test and not train & test


def test_scores_replace_no_file_unasked(cli, own_model, threads_file, tmp_path):
    (out := tmp_path / "notes.json").write_text("mine")
    run = cli("evaluate", own_model, threads_file, "--out", out)
    assert run.code == 2 and "--overwrite" in run.err and out.read_text() == "mine"
    assert cli("evaluate", own_model, threads_file, "--out", out, "--overwrite").code == 0
    assert '"models"' in out.read_text()


def test_labels_come_from_a_spreadsheet(cli, tmp_path):
    cases = labelled_threads(60)
    bare = [case.replace(label=None, event=None) for case in cases]
    rows = "".join(f"{case.id},{case.label},{case.event}\n" for case in cases[2:])
    (tmp_path / "labels.csv").write_text(f"id,label,event\n{rows}stray,Real,\n")
    data = write_lines(tmp_path / "data.jsonl", bare)
    run = cli(
        "train", "baseline", data, "--labels", tmp_path / "labels.csv", "--out", tmp_path / "model"
    )
    for words in ("Skipped 2 unlabelled", "matched no case: stray", "Split by event"):
        assert words in run.err


@pytest.mark.parametrize(
    ("model", "cases", "recipe", "cause"),
    [
        ("psin", [tree([])] * 20, "", "No case has a label"),
        ("psin", [tree([], label="a")] * 20, "", "at least two classes"),
        ("psin", labelled_claims(20), "", "reads cascades, but the data has claims"),
        ("psin", labelled_threads(20), "[training]\nepoch = 3", "Did you mean 'epochs'"),
        ("nli", labelled_claims(20), "", "pretrained"),
    ],
)
def test_what_cannot_be_trained_is_refused_before_any_work(
    model, cases, recipe, cause, cli, tmp_path
):
    (tmp_path / "recipe.toml").write_text(recipe)
    data = write_lines(tmp_path / "data.jsonl", cases)
    run = cli("train", model, data, "--recipe", tmp_path / "recipe.toml", "--out", tmp_path / "out")
    assert run.code == 2 and cause in run.err
    assert not list(tmp_path.glob("out*"))


def test_a_finished_checkpoint_is_not_overwritten_unasked(cli, own_model, threads_file):
    assert "--overwrite" in cli("train", "ebgcn", threads_file, "--out", own_model).err
