"""The quick pass that the thread models read: its fitting, its guard, and its pin."""

import shutil

import numpy as np
import pytest

from rumorcore.core.errors import CheckpointError, InputError
from rumorcore.models.checkpoints import store
from rumorcore.models.checkpoints.locate import load_checkpoint
from rumorcore.models.shared.featurizer import FeatureSettings
from rumorcore.models.stance.linear_head import STANCES, encode_posts
from rumorcore.models.threads.featurizer import CascadeFeaturizer
from rumorcore.models.threads.summary_head import SummaryHead
from rumorcore.training.calibrate import fit_blend
from rumorcore.training.corpora import Corpus
from rumorcore.training.examples import Examples
from rumorcore.training.labelled_replies import LabelledThread
from rumorcore.training.stance import StanceExamples
from rumorcore.training.stance_source import StanceHeads
from tests.support.cases import tree

REPLIES = {"support": "yes I saw it", "deny": "fake", "query": "source?", "comment": "nice weather"}


def labelled(event):
    texts = ["The ferry has sunk", *(f"{text} {event}" for text in REPLIES.values())]
    stances = dict(zip("1234", REPLIES, strict=True))
    return LabelledThread(tree([0] * 4, texts, event=event), stances, "invented")


def test_the_quick_pass_learns_and_knows_no_word_of_a_held_out_story(encoder):
    threads = [labelled(event) for event in ("alpha", "beta", "gamma", "delta")]
    head = StanceExamples(threads, encoder).fit({"delta"})
    assert head.events == ["alpha", "beta", "gamma"]
    assert "alpha" in head.vocabulary.terms and "delta" not in head.vocabulary.terms
    read = head.probabilities(encode_posts([threads[-1].cascade], encoder))[1:].argmax(1)
    assert [STANCES[at] for at in read] == list(REPLIES)


def test_the_default_is_fitted_again_only_without_a_story_that_it_saw(encoder):
    heads = StanceHeads(encoder, lambda: [labelled("ferguson"), labelled("alpha")])
    assert heads({"a new story"}).digest == load_checkpoint("stance").digest
    assert heads({"ferguson"}).events == ["alpha"]


def test_a_checkpoint_keeps_its_reader_and_takes_no_other(own_model, tmp_path, monkeypatch):
    folder = shutil.copytree(own_model, tmp_path / "model")
    other = load_checkpoint("stance")
    other.network.english[0].bias += 1
    store.save(other, tmp_path / "defaults" / "stance")
    pinned = load_checkpoint("stance").digest
    monkeypatch.setattr(store, "PRETRAINED", tmp_path / "defaults")
    assert load_checkpoint(str(folder)).featurizer.stance.digest == pinned
    shutil.rmtree(folder / "stance")
    with pytest.raises(CheckpointError, match="stance reader that it was trained with"):
        load_checkpoint(str(folder))


def test_a_model_of_numbered_words_refuses_text(encoder, bridge):
    numbered = [tree([0], ["w1 w2", "w2 w30"])]
    featurizer = CascadeFeaturizer.fit(numbered, FeatureSettings(text="counts"), encoder)
    assert len(featurizer(numbered, encoder)) == 1
    with pytest.raises(InputError, match="replaced by numbers"):
        featurizer([bridge], encoder)


def test_a_corpus_of_rumors_alone_does_not_move_the_odds_of_rumor():
    mixed = [tree([], label=label) for label in ("non-rumor", "non-rumor", "true", "false")]
    rumors = [tree([], label=label) for label in ("true", "false") * 10]
    examples = Examples([Corpus("mixed", mixed), Corpus("rumors", rumors)])
    outputs, weights = np.log([[0.5, 0.25, 0.25]] * len(examples)), np.ones(len(examples))
    biases = [
        fit_blend([outputs], examples.targets, weights, examples.labels, only_rumors=known)
        for known in (examples.only_rumors, None)
    ]
    assert biases[0].rumor_bias == pytest.approx(0, abs=1e-4) and biases[1].rumor_bias > 0.1


def test_the_summary_head_learns_a_rumors_class_and_never_names_one_that_it_did_not_see(
    predictor, encoder
):
    replies = {1: "Confirmed, I saw it myself", 2: "Fake, this is a hoax", 0: "Lovely weather"}
    threads = [tree([0] * 6, ["The ferry has sunk", *[text] * 6]) for text in replies.values()]
    featurizer = predictor.member("psin").checkpoint.featurizer
    batch = featurizer.collate(featurizer(threads, encoder))
    head = SummaryHead(classes=4, non_rumor=0)
    head.solve_first([batch], np.array(list(replies)), np.ones(3))
    chances = head(batch).softmax(1)
    assert chances[:2].argmax(1).tolist() == [0, 1] and chances[:, 2].max() < 0.001
