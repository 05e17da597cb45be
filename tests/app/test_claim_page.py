"""Lapsed judgements, unread passages and deleted cases, without a browser."""

import pytest
from streamlit.testing.v1 import AppTest

from rumorcore.core import Claim
from tests.support.pages import APP, go, press, run

ZOO = Claim(claim="The zoo has closed.", evidence=["The zoo is open as usual."])


@pytest.fixture
def home(monkeypatch, predictor):
    monkeypatch.syspath_prepend(APP)
    monkeypatch.setattr("components.models._defaults", lambda *_: predictor)
    return run(AppTest.from_file(str(APP / "Home.py"), default_timeout=300))


def showing(home, case):
    home.query_params["case"] = desk_of(home).add(case).key
    return go(home, "claim")


def desk_of(app):
    return app.session_state["visitor"].desk


def shown(app):
    return " ".join(element.proto.body for element in app.get("html"))


def test_a_rewording_sets_the_rating_aside_and_one_click_restores_it(home):
    home.session_state["visitor"].name = "demo_ana"
    app = showing(home, ZOO.replace(evidence=[], review={"rating": "false"}))
    app = run(app.text_area[0].set_value("The zoo has not closed."))
    assert "No longer applies" in shown(app) and next(iter(desk_of(app))).review.rating is None
    app = press(app, "Restore")
    (case,) = desk_of(app)
    assert (case.review.rating, case.review.changed_by) == ("false", "demo_ana")
    assert "No longer applies" not in shown(app)


def test_the_only_passage_is_said_to_be_switched_off(home):
    app = press(
        showing(home, ZOO.replace(evidence={"text": "No", "enabled": False})), "Check the claim"
    )
    assert "switched off" in app.warning[0].value


def test_the_passages_are_shown_before_the_model_has_loaded(home, monkeypatch):
    def never_loads(_):
        import streamlit

        streamlit.stop()

    monkeypatch.setattr("components.models.chosen", never_loads)
    assert ZOO.evidence[0].text in shown(showing(home, ZOO))


def test_a_deleted_case_is_restored_after_a_reload_or_erased(home):
    key = desk_of(home).add(ZOO).key
    for label, kept in (("Restore", [ZOO]), ("Erase it for good", [])):
        desk_of(home).delete(key)
        home.session_state["deleted-cases"] = True
        button = next(button for button in run(home).button if button.label == label)
        home.session_state["deleted-cases"] = True
        app = run(button.click())
        assert list(desk_of(app)) == kept and desk_of(app).deleted() == []
