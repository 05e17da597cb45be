"""Home and the claim's page, without a browser."""

import pytest
from streamlit.testing.v1 import AppTest

from rumorcore import examples
from rumorcore.core import limits
from tests.support.cases import HOSTILE, example
from tests.support.pages import APP, go, press, run

CLAIMS = examples.TITLES["claim"]


@pytest.fixture
def home(monkeypatch, predictor):
    monkeypatch.syspath_prepend(APP)
    monkeypatch.setattr("components.models._defaults", lambda *_: predictor)
    return run(AppTest.from_file(str(APP / "Home.py"), default_timeout=300))


def started(home, text):
    home.text_area[0].set_value(text)
    return press(home, "Start")


def shown(app):
    return " ".join(element.proto.body for element in app.get("html"))


def desk_of(app):
    return list(app.session_state["visitor"].desk)


@pytest.mark.parametrize("name", CLAIMS)
def test_an_example_gets_the_librarys_verdict_and_follows_to_compare(home, predictor, name):
    headline = predictor.predict(example(name)).headline
    app = press(go(home, "claim"), CLAIMS[name])
    assert headline in shown(app) and headline in shown(go(app, "compare"))
    assert any(own.value.startswith(("The models agree", "The models dis")) for own in app.text)


def test_a_claim_with_no_evidence_is_kept_but_not_predicted(home):
    app = go(home, "claim")
    app.text_area[0].set_value(HOSTILE)
    app = press(app, "Check the claim")
    assert "no evidence" in app.warning[0].value and app.text_area[0].value == HOSTILE
    assert [case.claim for case in desk_of(app)] == [HOSTILE]


def test_a_claim_past_the_limit_stays_in_its_box_with_the_reason(home):
    long = "a" * (limits.CLAIM_CHARACTERS.most + 1)
    app = run(go(home, "claim").text_area[0].set_value(long))
    assert "2,000" in app.error[0].value and app.text_area[0].value == long
    assert desk_of(app) == []


def test_a_message_past_the_limit_is_kept_whole_beside_its_beginning(home):
    long = "The zoo has closed " + "and so on " * (limits.CLAIM_CHARACTERS.most // 10) + "today"
    app = started(home, long)
    (case,) = desk_of(app)
    assert [(piece.text, piece.enabled) for piece in case.evidence] == [(long, False)]
    assert case.claim.startswith("The zoo has") and any("2,000" in own.value for own in app.caption)


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("The zoo has closed", "claim"),
        ("The zoo has closed.\nThe ferry has sunk.", "claim"),
        ("[BREAKING] The zoo has closed", "claim"),
        ("The zoo has closed\n  No, it is open", "cascade"),
        ("id,parent,text\n1,,The zoo has closed\n2,1,No", "cascade"),
        (example("bridge").to_json(), "cascade"),
    ],
)
def test_the_box_on_home_tells_a_claim_from_a_thread(home, text, kind):
    assert [case.kind for case in desk_of(started(home, text))] == [kind]


def test_a_link_to_an_article_becomes_evidence_and_one_to_reddit_gets_the_steps(
    request, web, monkeypatch
):
    monkeypatch.setenv("RUMORCORE_SOURCES", "all")
    home = request.getfixturevalue("home")  # a visit keeps the settings that it began with
    app = started(home, "https://www.reddit.com/r/zoo/comments/abc/closed")
    assert "For Reddit" in app.error[0].value and web.asked() == []
    web.hosts["post.example"] = lambda _: (200, b"The zoo is open.")
    (case,) = desk_of(started(app, "http://post.example/zoo"))
    assert [(piece.text, piece.url) for piece in case.evidence] == [
        ("The zoo is open.", "http://post.example/zoo")
    ]


def test_a_damaged_desk_gets_a_message_and_the_claim_stays(request, monkeypatch, tmp_path):
    (tmp_path / "desk").write_text("Not a database. " * 100)
    monkeypatch.setenv("RUMORCORE_DESK", str(tmp_path / "desk"))
    app = run(go(request.getfixturevalue("home"), "claim").text_area[0].set_value("It has closed"))
    assert ["is damaged" in error.value for error in app.error] == [True]
    assert app.text_area[0].value == "It has closed"
