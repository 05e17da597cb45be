"""`rumorcore.train`, the final fit, and starting from a checkpoint."""

import numpy as np
import pytest

import rumorcore
from rumorcore.models.checkpoints.locate import load_checkpoint
from rumorcore.training import fitter as fitting
from rumorcore.training.comparison import BASELINE, NEW, STARTING, compare
from rumorcore.training.corpora import Corpus
from rumorcore.training.examples import Examples
from tests.support.cases import labelled_threads


def test_cases_in_memory_train_a_model_that_has_seen_them_all(predictor, tmp_path, monkeypatch):
    sizes, fit_network = [], fitting.fit_network

    def counting(network, data, *rest):
        sizes.append(len(data.train.items))
        return fit_network(network, data, *rest)

    monkeypatch.setattr(fitting, "fit_network", counting)
    cases = labelled_threads(60)
    result = rumorcore.train("baseline", cases, tmp_path / "all", verbose=False)
    assert sizes[0] < 50 and sizes[-1] == 60 and "all the cases" in result.method
    assert result.scores["the cases given"]["cases"] < 15 and result.comparison is None
    assert predictor.using(result).predict(cases[0]).label == cases[0].label
    rumorcore.train("baseline", cases, tmp_path / "some", recipe={"training": {"final_fit": False}})
    assert sizes[-1] == sizes[0]


def test_training_keeps_the_weights_and_takes_the_changes(own_model, threads_file, tmp_path):
    recipe = {"training": {"learning_rate": 1e-9}, "network": {"dropout": 0.45}}
    result = rumorcore.train(
        "ebgcn", threads_file, tmp_path / "next", start=own_model, recipe=recipe, epochs=1
    )
    old, new = (load_checkpoint(str(folder)).network for folder in (own_model, result.folder))
    np.testing.assert_allclose(new.posts.text.weight, old.posts.text.weight, atol=1e-6)
    assert new.settings.dropout == 0.45
    scores = result.comparison.scores
    assert list(scores) == [STARTING, NEW, BASELINE]
    assert scores[STARTING]["cases"] == scores[NEW]["cases"] == scores[BASELINE]["cases"]
    assert not result.comparison.recommended and "trained on this data" in result.comparison.advice


@pytest.mark.parametrize(
    "recipe", [{"network": {"width": 7}}, {"features": {"text": "tfidf"}}], ids=str
)
def test_a_setting_that_the_weights_fix_is_refused(recipe, own_model, threads_file, tmp_path):
    (key,) = next(iter(recipe.values()))
    with pytest.raises(rumorcore.RumorcoreError, match=f"were made with {key} ="):
        rumorcore.train("ebgcn", threads_file, tmp_path / "next", start=own_model, recipe=recipe)


def test_other_classes_start_the_classifier_afresh(cli, threads_file, tmp_path):
    run = cli(
        "train", "psin", threads_file, "--from", "psin", "--out", tmp_path / "b", "--epochs", 1
    )
    assert "classifier starts afresh" in run.err and "does not know these classes" in run.out
    assert load_checkpoint(str(tmp_path / "b")).labels == ["Hoax", "Real"]


@pytest.mark.parametrize(
    ("stories", "starting", "new", "words"),
    [
        (10, 0.6, 1.0, "Use the new model"),
        (4, 0.6, 1.0, "Too few to tell"),
        (10, 0.8, 0.81, "not clearly better"),
        (10, 1.0, 0.6, "the new model is worse"),
    ],
)
def test_the_new_model_is_recommended_only_if_it_is_better(stories, starting, new, words):
    examples = Examples([Corpus("mine", labelled_threads(100, events=stories))])

    def right_for(share):
        right = np.random.default_rng(0).permutation(100) < 100 * share
        return np.eye(2)[np.where(right, examples.targets, 1 - examples.targets)]

    shares = {STARTING: starting, NEW: new, BASELINE: 0.5}
    tables = {name: right_for(share) for name, share in shares.items()}
    found = compare(examples.targets, examples.events, examples.labels, tables, False)
    assert words in found.advice and found.recommended == words.startswith("Use")
