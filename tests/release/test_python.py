"""A program that uses every name, argument, field and warning code in the first manual."""

import json
from xml.etree import ElementTree

import pytest

import rumorcore
from tests.release import STORED

THREAD_MODELS = {"rvnn-bu", "rvnn-td", "ebgcn", "psin"}
VIEWS = {
    "rvnn-bu": {"update-gate"},
    "rvnn-td": {"update-gate", "pooled-share"},
    "ebgcn": {"top-down", "bottom-up"},
    "psin": {"posts", "accounts", "to-reply", "to-parent", "from-accounts", "ties"},
}
SPANISH = "El puente del puerto se ha derrumbado esta mañana y nadie puede cruzar a la ciudad"


@pytest.fixture(scope="module")
def thread():
    return rumorcore.read(STORED / "threads.jsonl")[1]


@pytest.fixture(scope="module")
def claim():
    return rumorcore.Claim(claim="The zoo has closed", evidence=["The zoo is open as usual."])


def source_only(**fields):
    return rumorcore.Cascade(posts=[{"id": "1", "text": "The bridge has collapsed"} | fields])


def test_read_takes_columns_an_encoding_and_a_date_order(tmp_path):
    table = "id,parent,Said,time\n1,,Café closed,01/02/2026 09:00\n2,1,No,01/02/2026 09:05\n"
    (tmp_path / "a.csv").write_text(table, "cp1252")
    (case,) = rumorcore.read(
        str(tmp_path / "a.csv"), columns={"text": "Said"}, encoding="cp1252", date_order="dmy"
    )
    assert isinstance(case, rumorcore.Cascade)
    assert (case.posts[0].text, case.posts[0].time.month) == ("Café closed", 2)


def test_a_bad_item_is_a_warning_and_no_item_is_an_error(tmp_path, claim):
    (tmp_path / "some.jsonl").write_text(f"{claim.to_json()}\n{{oops\n{claim.to_json()}\n")
    with pytest.warns(Warning, match="line 2"):
        assert len(rumorcore.read(tmp_path / "some.jsonl")) == 2
    with pytest.raises(rumorcore.RumorcoreError, match=r"absent\.json"):
        rumorcore.read(tmp_path / "absent.json")


def test_cases_have_their_fields_and_are_immutable():
    thread, claim = rumorcore.read(STORED / "thread.json", STORED / "claim.json")
    source, user, passage = thread.posts[0], thread.users[0], claim.evidence[0]
    assert (thread.version, thread.id, thread.label, thread.event) == (2, "ferry", "false", "storm")
    assert (thread.platform, thread.unseen_replies) == ("twitter", 2)
    assert (thread.claim, list(thread.follows)) == ("The night ferry has sunk", [("b", "a")])
    assert (source.id, source.parent, source.user, source.missing) == ("1", None, "a", False)
    assert (source.time.hour, source.url) == (9, "https://social.example/1")
    (card,) = source.attachments
    assert (card.kind, card.text) == ("link", "Ferry lost in storm") and card.url
    assert (user.id, user.name, user.description) == ("a", "demo_alerts", "News as it happens")
    assert (user.followers, user.following, user.posts, user.verified) == (120, 80, 900, False)
    assert user.created.year == 2025
    assert (claim.claim, claim.speaker) == ("The city zoo has closed", "Demo Alerts")
    assert (passage.publisher, passage.url) == ("zoo.example", "https://zoo.example/a")
    assert [passage.enabled for passage in claim.evidence] == [True, False, True]
    with pytest.raises((ValueError, TypeError, AttributeError)):
        claim.label = "true"


def test_a_threads_prediction_has_its_fields(predictor, thread):
    found = predictor.predict(thread)
    assert isinstance(found, rumorcore.Prediction)
    assert (found.version, found.id, found.kind) == (1, thread.id, "cascade")
    assert found.probabilities.keys() == {"non-rumor", "true", "false", "unverified"}
    assert sum(found.probabilities.values()) == pytest.approx(1, abs=1e-4)
    assert (found.label == "non-rumor") == (found.probabilities["non-rumor"] > 0.5)
    assert found.calibrated is True and isinstance(found.conclusive, bool)
    assert found.headline and found.record
    assert found.models.keys() >= THREAD_MODELS
    assert all(model.label in model.probabilities for model in found.models.values())
    assert found.stances.keys() == {post.id for post in thread.posts[1:]}
    assert set(found.stances.values()) <= {"support", "deny", "query", "comment"}
    assert "\n" not in found.to_json() and json.loads(found.to_json())["label"] == found.label


def test_a_claims_prediction_has_its_fields(predictor, claim):
    (thread,) = rumorcore.read(STORED / "thread.json")
    found, with_evidence = predictor.predict([claim, thread], progress=lambda done, total: None)
    assert found.kind == with_evidence.claim.kind == "claim"
    assert found.probabilities.keys() == {"true", "false", "unverified"}
    assert found.models.keys() == {"nli", "get"}
    (passage,) = found.passages
    assert (passage.index, passage.sentence) == (0, "The zoo is open as usual.")
    assert passage.probabilities.keys() >= {"supports", "refutes", "neither"}
    assert (passage.bearing, passage.only_reports) == ("refutes", False)


def test_a_predictor_takes_models_a_device_and_an_inference_model(predictor, thread):
    chosen = rumorcore.Predictor(models=["psin"], device="cpu", nli_model=None)
    assert list(chosen.using(models=["ebgcn"]).predict(cases=thread).models) == ["ebgcn"]
    with pytest.raises(rumorcore.RumorcoreError, match="psin"):
        predictor.using(["psim"])


@pytest.mark.parametrize(
    ("code", "case"),
    [
        ("few-replies", source_only()),
        ("text-cut", source_only(text="The bridge has collapsed. " * 400)),
        ("unread-media", source_only(attachments=[{"kind": "media", "text": ""}])),
        ("other-language", source_only(text=SPANISH)),
        ("other-platform", rumorcore.Cascade(posts=source_only().posts, platform="mastodon")),
        ("truncated-thread", rumorcore.Cascade(posts=source_only().posts, unseen_replies=3)),
        (
            "source-missing",
            rumorcore.Cascade(
                posts=[
                    {"id": "1", "text": "", "missing": True},
                    {"id": "2", "parent": "1", "text": "Not true"},
                ]
            ),
        ),
        (
            "conflicting-evidence",
            rumorcore.Claim(
                claim="The zoo has closed",
                evidence=["The zoo has closed.", "The zoo has not closed, and is open today."],
            ),
        ),
    ],
)
def test_each_warning_code_is_given(predictor, code, case):
    found = predictor.predict(case)
    assert {warning.code: warning.message for warning in found.warnings}[code]
    if code in ("source-missing", "other-language", "conflicting-evidence"):
        assert not found.conclusive


def test_models_that_were_not_measured_together_are_uncalibrated(predictor, thread):
    found = predictor.using(["psin", "ebgcn"]).predict(thread)
    assert "uncalibrated" in [warning.code for warning in found.warnings]
    assert not found.calibrated and not found.conclusive


def test_influence_and_the_timeline(predictor, thread):
    ids = {post.id for post in thread.posts}
    influence = predictor.influence(cascade=thread)
    assert influence.replies == len(ids) - 1 and influence.together is not None
    for removal in [*influence.posts, *influence.branches]:
        assert removal.post in ids and abs(removal.change) <= 1 and removal.shift >= 0
        assert isinstance(removal.label, str)
    assert influence.posts
    timeline = predictor.timeline(cascade=thread, moments=3)
    last = timeline.moments[-1]
    assert timeline.by_time and len(timeline.moments) <= 3
    assert (last.posts, last.verdict.label) == (len(ids), predictor.predict(thread).label)
    assert last.time and last.models.keys() >= THREAD_MODELS


def test_what_if(predictor):
    thread = rumorcore.read(STORED / "threads.jsonl")[0]
    edits = [
        rumorcore.RemovePost(post="3"),
        rumorcore.RemoveBranch(post="6"),
        rumorcore.RemoveAccount(user="b"),
        rumorcore.AddReply(parent="1", text="Police confirm it"),
    ]
    result = predictor.what_if(thread, *edits)
    assert {post.id for post in result.cascade.posts}.isdisjoint({"2", "3", "6", "7"})
    assert "Police confirm it" in [post.text for post in result.cascade.posts]
    assert result.before.probabilities != result.after.probabilities


def test_observe(predictor, thread):
    seen = rumorcore.observe(cascade=thread, prediction=predictor.predict(thread))
    assert seen.possible_denials and seen.possible_questions and 0 < seen.precision["deny"] <= 1
    assert isinstance(seen.links, dict) and isinstance(seen.active_accounts, dict)
    assert isinstance(seen.near_identical, list)


@pytest.mark.parametrize("model", VIEWS)
def test_each_model_explains_itself(predictor, thread, model):
    views = predictor.explain(cascade=thread, model=model)
    assert all(len(views[name].values) for name in VIEWS[model])


def test_attention(predictor, claim):
    (excerpt,) = predictor.attention(claim=claim, model="get")
    assert excerpt.passage == 0 and excerpt.weight > 0 and excerpt.words
    for word in excerpt.words:
        assert claim.evidence[0].text[word.start : word.end].lower() == word.form.lower()
        assert word.weight >= 0 and word.kept in (True, False)


def test_report_graphml_and_show(predictor, thread):
    prediction = predictor.predict(thread)
    page = rumorcore.report(thread, predictor, conclusion="The bridge is open.", pseudonyms=True)
    assert "The bridge is open." in page and "demo_cabbie" not in page
    for graph in ("posts", "users"):
        text = rumorcore.graphml(thread, prediction, graph=graph, pseudonyms=True)
        assert ElementTree.fromstring(text).findall(".//{*}node")
    assert rumorcore.show(thread, prediction)._repr_html_()
