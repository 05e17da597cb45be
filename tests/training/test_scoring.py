import json

import numpy as np
import pytest
from sklearn.metrics import f1_score

from rumorcore.core.fields import CASCADE_LABELS
from rumorcore.training import metrics
from rumorcore.training.calibrate import choose_thresholds, fit_blend, fit_record, measure_record
from rumorcore.training.corpora import Corpus
from rumorcore.training.corpora.corpus import event_folds
from rumorcore.training.examples import Examples
from rumorcore.training.splits import cross_validation, fixed_folds, single_split
from tests.support.cases import labelled_threads, tree


def test_no_event_is_on_two_sides_of_a_split():
    examples = Examples([Corpus("own", labelled_threads(200, events=20))])
    splits = cross_validation(examples, "event")
    assert sorted(np.concatenate([split.test for split in splits])) == list(range(200))
    for split in (*splits, single_split(examples)):
        assert sum(len(set(examples.events[rows])) for rows in split) == 20


def test_the_fixed_folds_train_on_three_and_never_validate_on_fold_two():
    examples = Examples([Corpus("pheme", [tree([], label="true", event=e) for e in event_folds()])])
    for number, split in enumerate(cross_validation(examples, "event")):
        train, validation, test = (set(fixed_folds(examples)[rows]) for rows in split)
        assert (len(train), len(validation), test) == (3, 1, {number}) and validation != {2}


def test_each_corpus_weighs_the_same_and_non_rumor_weighs_half():
    cases = [
        tree([], label=label, event=f"e{at % 3}") for at, label in enumerate(CASCADE_LABELS * 5)
    ]
    examples = Examples([Corpus("a", cases), Corpus("b", cases[:7])])
    weights = examples.weights(np.arange(27), "events") / 27
    assert weights[:20].sum() == pytest.approx(0.5)
    assert np.bincount(examples.targets, weights) == pytest.approx([1 / 2, 1 / 6, 1 / 6, 1 / 6])


def test_scores_agree_with_scikit_learn():
    chance = np.random.default_rng(0)
    truth, p = chance.integers(4, size=300), chance.dirichlet([2, 1, 1, 1], 300)
    scores = metrics.score(truth, p, CASCADE_LABELS, np.arange(300) % 10)
    rumor = f1_score(truth > 0, p[:, 0] <= 0.5, average="macro")
    veracity = f1_score(truth[truth > 0], 1 + p[truth > 0, 1:].argmax(1), average="macro")
    assert (scores["rumor_f1"], scores["veracity_f1"]) == pytest.approx((rumor, veracity), abs=1e-4)
    assert scores["rumor_f1_interval"][0] < rumor < scores["rumor_f1_interval"][1]


def test_calibration_mends_an_overconfident_model():
    chance = np.random.default_rng(0)
    p = chance.dirichlet([1, 1, 1], 3_000)
    truth, labels = chance.multinomial(1, p).argmax(1), ["a", "b", "c"]
    blend = fit_blend([3 * np.log(p)], truth, np.ones(3_000), labels)
    assert blend.class_weights == pytest.approx([1 / 3], abs=0.05)


@pytest.mark.parametrize(
    ("cases", "right", "conclusive"), [(40, 30, True), (40, 29, False), (29, 29, False)]
)
def test_conclusive_needs_three_in_four_over_thirty_cases(cases, right, conclusive):
    truth = (np.arange(cases) >= right).astype(int)
    p, labels = np.tile([0.9, 0.1], (cases, 1)), ["a", "b"]
    thresholds = choose_thresholds(p, truth, np.zeros(cases), labels)
    record = measure_record(p, truth, labels, "here", thresholds)
    assert record.is_conclusive("a", 0.9) == conclusive
    assert not record.is_conclusive("a", 0.8) and not record.is_conclusive("b", 1)


def test_the_cases_that_choose_a_threshold_are_not_counted_in_its_record():
    event = np.arange(200) % 2
    truth = (np.arange(200) < 10 + 180 * event).astype(int) * event  # event 0 is all right
    p = np.tile([0.9, 0.1], (200, 1))
    record = fit_record(p, truth, np.zeros(200), ["a", "b"], "here", event)
    (band,) = record.bands["a"]
    assert band.cases == 100 and record.is_conclusive("a", 0.9) == (band.right < 75)


def test_evaluate_cross_validates_several_models_on_the_same_folds(cli, threads_file, tmp_path):
    options = ["--folds", "event", "--epochs", 1, "--out", tmp_path / "result.json"]
    run = cli("evaluate", "rvnn-td,ebgcn", threads_file, *options)
    assert "Confusion matrix of baseline" in run.out and "rvnn-td less ebgcn" in run.out
    result = json.loads((tmp_path / "result.json").read_bytes())
    assert len(result["data"][0]["sha256"]) == 64 and "torch" in result["versions"]
    assert len({(case["event"], case["fold"]) for case in result["cases"]}) == 10
    right = np.mean([case["models"]["ebgcn"]["label"] == case["label"] for case in result["cases"]])
    assert result["models"]["ebgcn"]["accuracy"] == pytest.approx(right, abs=1e-4)


def test_evaluate_warns_when_a_checkpoint_was_trained_on_the_data(cli, own_model, threads_file):
    run = cli("evaluate", own_model, threads_file)
    assert "took part in training" in run.out and "F1, Hoax" in run.out
