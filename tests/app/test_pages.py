import gc
import weakref
from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

from rumorcore import examples
from rumorcore.models.base import Network
from tests.support.cases import HOSTILE

APP = Path(__file__).parents[2] / "app"


@pytest.fixture
def page(monkeypatch, predictor):
    monkeypatch.syspath_prepend(APP)
    monkeypatch.setattr("components.models._defaults", lambda: predictor)

    def opened(name):
        app = AppTest.from_file(str(APP / "Home.py"), default_timeout=120).run()
        return checked(app.switch_page(f"views/{name}.py").run())

    return opened


def checked(app):
    assert not app.exception
    return app


def press(app, label):
    return checked(next(button for button in app.button if button.label == label).click().run())


def shown(app):
    return " ".join(element.proto.body for element in app.get("html"))


@pytest.mark.parametrize(
    ("kind", "name"), [(kind, name) for kind, own in examples.TITLES.items() for name in own]
)
def test_every_example_gives_a_verdict_and_follows_to_the_comparison(page, kind, name):
    app = press(page(kind), examples.TITLES[kind][name])
    assert "Verdicts like this" in shown(app) or "too few verdicts" in shown(app)
    compared = shown(checked(app.switch_page("views/compare.py").run()))
    assert f"<strong>{'psin' if kind == 'cascade' else 'nli'}</strong>" in compared


def test_a_claim_with_no_evidence_keeps_what_was_typed(page):
    app = page("claim")
    app.text_area[0].set_value(HOSTILE)
    app = press(app, "Check the claim")
    assert "no evidence" in app.error[0].value and app.text_area[0].value == HOSTILE


def test_a_bad_paste_keeps_the_text_and_the_open_case(page):
    app = press(page("cascade"), examples.TITLES["cascade"]["library"])
    app.text_area[0].set_value('{"posts": [')
    app = press(app, "Read the pasted text")
    assert "cut off" in app.error[0].value and app.text_area[0].value == '{"posts": ['
    assert "reading room" in shown(app)


def test_selecting_runs_no_model(page, monkeypatch):
    app = press(page("cascade"), examples.TITLES["cascade"]["bridge"])
    monkeypatch.setattr(Network, "run", lambda *_: pytest.fail("a model ran"))
    app.session_state["study"].select_post("4")
    assert "I drove over it" in shown(checked(app.run()))


@pytest.mark.parametrize("tab", ["Threads", "Claims", "The papers' splits", "Checkpoints in use"])
def test_the_models_page_has_its_tables(page, tab):
    app = page("models")
    app.session_state["models-tab"] = tab
    assert len(checked(app.run()).dataframe[0].value) >= 6


def test_the_hosts_checkpoints_are_offered_with_their_own_classes(page, own_model, monkeypatch):
    monkeypatch.setenv("RUMORCORE_MODELS", str(own_model))
    app = press(page("cascade"), examples.TITLES["cascade"]["bridge"])
    assert "Hoax" in shown(app) or "Real" in shown(app)
    compared = shown(checked(app.switch_page("views/compare.py").run()))
    assert "my-model</strong>" in compared and "<strong>psin" in compared
    assert (
        "given_label" not in press(page("triage"), "Try the invented examples").dataframe[0].value
    )


@pytest.mark.parametrize("tab", ["Posts", "Posts that mattered", "Over time", "Where to look"])
def test_cascades_that_were_replaced_do_not_pile_up(page, tab):
    app, studies = page("cascade"), weakref.WeakSet()
    for _ in range(3):
        press(app, examples.TITLES["cascade"]["bridge"])
        studies.add(app.session_state["study"])
        checked(app.switch_page("views/compare.py").run()).switch_page("views/cascade.py").run()
        app.session_state["cascade-tab"] = tab
        checked(app.run())
    gc.collect()
    assert len(studies) == 1
