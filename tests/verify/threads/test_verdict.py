import random
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from rumorcore import Predictor
from rumorcore.core import Cascade, Claim
from rumorcore.core.errors import InputError
from rumorcore.core.fields import CASCADE_LABELS
from rumorcore.models.stance import STANCES
from tests.support.cases import example, labelled_threads, tree

SPANISH = "El puente del puerto se ha derrumbado esta mañana y hay coches en el agua"


def every_probability(prediction):
    verdicts = {"all": prediction, **prediction.models}
    return {(n, label): p for n, own in verdicts.items() for label, p in own.probabilities.items()}


def assert_alike(first, second):
    assert every_probability(first) == pytest.approx(every_probability(second), abs=1e-5)


def test_a_prediction_has_every_model_and_every_replys_stance(predictor, bridge):
    prediction = predictor.predict(bridge)
    assert tuple(prediction.probabilities) == CASCADE_LABELS
    assert sum(prediction.probabilities.values()) == pytest.approx(1)
    assert list(prediction.models) == ["rvnn-bu", "rvnn-td", "ebgcn", "psin"]
    assert list(prediction.stances) == [post.id for post in bridge.posts[1:]]
    assert set(prediction.stances.values()) <= set(STANCES)


def test_plain_denials_and_questions_are_found(predictor):
    replies = {
        "Not true. I sailed on it five minutes ago and it is fine": "deny",
        "That photo is fake. It is a different boat, from years ago": "deny",
        "Is it fake?": "query",
        "What is your source?": "query",
        "Praying for them": "comment",
    }
    thread = tree([0] * len(replies), ["The ferry has sunk", *replies])
    assert list(predictor.predict(thread).stances.values()) == list(replies.values())


def test_neither_the_order_of_posts_nor_the_batch_matters(predictor, bridge):
    shuffled = bridge.replace(posts=random.Random(0).sample(bridge.posts, len(bridge.posts)))
    in_batch = Predictor(device="cpu").predict([example("library"), shuffled, tree([])])[1]
    assert_alike(in_batch, predictor.predict(bridge))


@pytest.mark.parametrize(
    "respell",
    [
        str.upper,
        lambda text: re.sub(r"https://\S+", "URL", text),
        lambda text: re.sub(r"([.,?!:])(?= |$)", r" \1 ", text),
        lambda text: text.replace("@stranger", "@someone.bsky.social"),
    ],
)
def test_typography_changes_no_probability(predictor, bridge, respell):
    def with_texts(change):
        texts = [change(f"{post.text} cc @stranger") for post in bridge.posts]
        pairs = zip(bridge.posts, texts, strict=True)
        return bridge.replace(posts=[post.model_copy(update={"text": t}) for post, t in pairs])

    assert_alike(*predictor.predict([with_texts(str), with_texts(respell)]))


def test_follow_edges_move_veracity_and_never_non_rumor(predictor, bridge):
    given, absent = map(every_probability, predictor.predict([bridge, bridge.replace(follows=[])]))
    for name, label in given:
        if label == "non-rumor":
            assert given[name, label] == pytest.approx(absent[name, label], abs=1e-6)
    assert given["psin", "false"] != pytest.approx(absent["psin", "false"], abs=1e-6)


@pytest.mark.parametrize(
    ("cascade", "code"),
    [
        (tree([]), "few-replies"),
        (tree([], [""]), "few-replies"),
        (tree([0], ["word " * 400, "ok"]), "text-cut"),
        (tree([0], unseen_replies=9), "truncated-thread"),
        (
            Cascade(posts=[{"id": 1, "text": "Look", "attachments": [{"kind": "media"}]}]),
            "unread-media",
        ),
    ],
)
def test_warnings_have_stable_codes(predictor, cascade, code):
    assert code in [notice.code for notice in predictor.predict(cascade).warnings]


@pytest.mark.parametrize(
    ("cascade", "code"),
    [
        (tree([], [SPANISH]), "other-language"),
        (tree([0], platform="reddit"), "other-platform"),
        (tree([0]).without(["0"]), "source-missing"),
    ],
)
def test_some_cases_are_never_conclusive(predictor, cascade, code, monkeypatch):
    monkeypatch.setattr(
        "rumorcore.models.checkpoints.record.TrackRecord.is_conclusive", lambda *_: True
    )
    monkeypatch.setattr("rumorcore.verify.threads.verdict._reason_to_abstain", lambda *_: None)
    ordinary, prediction = predictor.predict([tree([0], platform="X"), cascade])
    assert ordinary.conclusive and not prediction.conclusive
    assert code in [notice.code for notice in prediction.warnings]
    assert prediction.headline.startswith("Leans")


def test_where_it_declines_it_still_says_which_way_it_leans(predictor):
    foreign, headless = predictor.predict([tree([], [SPANISH]), tree([0]).without(["0"])])
    likeliest = max(foreign.probabilities, key=foreign.probabilities.get)
    assert foreign.abstains and f"lean towards {likeliest}" in foreign.lean
    assert headless.abstains and headless.lean is None


def test_a_chinese_thread_has_its_own_encoder_and_record(predictor, encoder, bridge):
    chinese = tree([0], ["港口的大桥今天早上塌了，有汽车掉进水里", "假的，我刚从桥上过"])
    english, other = predictor.member("psin").checkpoint.featurizer([bridge, chinese], encoder)
    assert other.text.any() and not (english.text @ other.text.T).any()
    prediction = predictor.predict(chinese)
    assert "other-language" not in [notice.code for notice in prediction.warnings]
    assert "English" not in prediction.record and "English" in predictor.predict(bridge).record


def test_another_choice_of_models_is_averaged_and_marked(predictor, bridge):
    prediction = predictor.using(["ebgcn", "psin"]).predict(bridge)
    mean = sum(own.probabilities["false"] for own in prediction.models.values()) / 2
    assert prediction.probabilities["false"] == pytest.approx(mean)
    assert not (prediction.calibrated or prediction.conclusive)


def test_other_class_names_stand_beside_the_verdict(predictor, bridge, own_model):
    beside = predictor.using([*predictor.models, own_model]).predict(bridge)
    assert beside.probabilities == predictor.predict(bridge).probabilities
    assert list(beside.models[str(own_model)].probabilities) == ["Hoax", "Real"]


def test_a_model_refuses_what_it_cannot_read(predictor):
    with pytest.raises(InputError, match="This is a claim, which psin cannot read"):
        predictor.using("psin").predict(Claim(claim="It fell", evidence=["No"]))


def test_eight_threads_at_once_get_their_own_answers(predictor):
    cascades, shared = labelled_threads(16, seed=5), Predictor(device="cpu")
    with ThreadPoolExecutor(8) as pool:
        found = list(pool.map(shared.predict, cascades))
    for own, expected in zip(found, predictor.predict(cascades), strict=True):
        assert_alike(own, expected)


@pytest.mark.gpu
def test_the_encoders_agree_on_a_gpu(predictor, bridge):
    cases = [bridge, example("bridge-claim")]
    for pair in zip(Predictor(device="cuda").predict(cases), predictor.predict(cases), strict=True):
        assert every_probability(pair[0]) == pytest.approx(every_probability(pair[1]), abs=1e-2)


def test_a_prediction_names_each_models_digest(predictor, bridge):
    found = predictor.predict(bridge)
    assert found.versions == {
        name: predictor.member(name).checkpoint.digest for name in found.models
    }
