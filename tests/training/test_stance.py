"""Fitting and tuning the stance reader, and what corpora with fewer classes teach."""

import numpy as np
import pytest
import torch

import rumorcore
from rumorcore.core.errors import InputError
from rumorcore.core.fields import CASCADE_LABELS
from rumorcore.models.checkpoints.locate import load_checkpoint
from rumorcore.models.shared.featurizer import FeatureSettings
from rumorcore.models.shared.two_stage import as_asked, join_stages
from rumorcore.models.stance import STANCES
from rumorcore.models.threads.featurizer import CascadeFeaturizer
from rumorcore.models.threads.summary_head import SummaryHead
from rumorcore.training import stance
from rumorcore.training.calibrate import fit_blend
from rumorcore.training.corpora import Corpus
from rumorcore.training.examples import Examples
from rumorcore.training.labelled_replies import LabelledThread, ReplyExamples
from tests.support.cases import THINGS, tree, write_lines

REPLIES = {"support": "yes I saw it", "deny": "fake", "query": "source?", "comment": "nice weather"}
SLANG = {"big cap": "deny", "on my nan": "support", "lovely day for it": "comment"}


def labelled(event):
    """Each of the replies is answered by the same word, which takes that reply's side."""
    texts = ["The ferry has sunk", *(f"{text} {event}" for text in REPLIES.values())]
    cascade = tree([0] * 4 + [1, 2, 3, 4], texts + ["exactly"] * 4, event=event)
    return LabelledThread(cascade, dict(zip("12345678", [*REPLIES] * 2, strict=True)), "invented")


def in_slang(thing):
    return tree([0] * len(SLANG), [f"The {thing} has closed", *SLANG], id=thing, event=thing)


@pytest.fixture(autouse=True)
def few_steps(monkeypatch):
    monkeypatch.setattr(stance, "QUICK", stance.QUICK._replace(steps=200))


def test_the_quick_pass_learns_from_the_parent_and_no_word_of_a_held_out_story(encoder):
    threads = [labelled(event) for event in ("alpha", "beta", "gamma", "delta")]
    quick = stance.fit_quick_pass(ReplyExamples(threads, encoder), {"delta"})
    assert quick.events == ["alpha", "beta", "gamma"]
    assert "alpha" in quick.vocabulary.terms and "delta" not in quick.vocabulary.terms
    read = quick([threads[-1].cascade], encoder)[0][1:].argmax(1)
    assert [STANCES[at] for at in read] == [*REPLIES] * 2


def test_the_default_is_fitted_again_only_without_a_story_that_it_saw(encoder):
    passes = stance.QuickPasses(encoder, lambda: [labelled("ferguson"), labelled("alpha")])
    assert passes({"a new story"}).fingerprint == load_checkpoint("stance").featurizer.fingerprint
    assert passes({"ferguson"}).events == ["alpha"]


@pytest.mark.parametrize("given_in", ["reviews", "table"])
def test_a_users_labels_tune_the_reader(given_in, cli, predictor, tmp_path):
    stances, options = dict(zip("123", SLANG.values(), strict=True)), []
    cases = [in_slang(thing) for thing in THINGS]
    if given_in == "reviews":
        cases = [case.replace(review={"stances": stances}) for case in cases]
    else:
        rows = [
            f"{case.id},{post},{own.title()}" for case in cases for post, own in stances.items()
        ]
        (tmp_path / "own.csv").write_text("\n".join(["Thread,post,stance", *rows, "ferry,9,deny"]))
        options = ["--labels", tmp_path / "own.csv"]
    data, out = write_lines(tmp_path / "threads.jsonl", cases), tmp_path / "reader"
    run = cli("train", "stance", data, "--out", out, *options)
    assert run.code == 0 and "starting model" in run.out
    assert ("1 label(s) matched no reply" in run.err) == (given_in == "table")
    before, after = (own.predict(in_slang("zoo")) for own in (predictor, predictor.using(out)))
    assert before.stances != after.stances == stances
    assert after.probabilities == before.probabilities


def test_too_few_labels_or_a_misspelt_one_is_refused(tmp_path):
    with pytest.raises(InputError, match="0 labelled replies"):
        rumorcore.train("stance", [in_slang("zoo")], tmp_path / "out")
    (tmp_path / "own.csv").write_text("thread,post,stance\nzoo,1,deny\nzoo,2,suport\n")
    with pytest.raises(InputError, match="row 3: 'suport'"):
        rumorcore.train("stance", [in_slang("zoo")], tmp_path / "out", labels=tmp_path / "own.csv")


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
        fit_blend([outputs], examples.targets, weights, examples.labels, known=known)
        for known in (examples.known, None)
    ]
    assert biases[0].rumor_bias == pytest.approx(0, abs=1e-4) and biases[1].rumor_bias > 0.1


def test_a_corpus_whose_rumors_are_all_false_teaches_no_class():
    mixed = [tree([], label=label) for label in CASCADE_LABELS]
    examples = Examples([Corpus("mixed", mixed), Corpus("false", mixed[::2])])
    odds, classes = torch.zeros(6, requires_grad=True), torch.randn(6, 3, requires_grad=True)
    logits = as_asked(join_stages(odds, classes, 0), torch.tensor(examples.known), 0)
    torch.nn.functional.cross_entropy(logits, torch.tensor(examples.targets)).backward()
    moved = classes.grad.abs().sum(1) > 1e-6
    assert moved.tolist() == [False, True, True, True, False, False] and odds.grad.all()
    assert np.ptp(examples.weights(np.arange(6), "classes")[4:]) == 0


def test_the_summary_head_learns_a_rumors_class_and_never_names_one_that_it_did_not_see(
    predictor, encoder
):
    replies = {1: "Confirmed, I saw it myself", 2: "Fake, this is a hoax", 0: "Lovely weather"}
    threads = [tree([0] * 6, ["The ferry has sunk", *[text] * 6]) for text in replies.values()]
    featurizer = predictor.member("psin").checkpoint.featurizer
    batch = featurizer.collate(featurizer(threads, encoder))
    head = SummaryHead(classes=4, non_rumor=0)
    head.solve_first([batch], np.array(list(replies)), np.ones(3), np.ones((3, 4), dtype=bool))
    chances = head(batch).softmax(1)
    assert chances[:2].argmax(1).tolist() == [0, 1] and chances[:, 2].max() < 0.001
