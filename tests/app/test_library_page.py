from pathlib import Path

import pytest
from streamlit import config
from streamlit.testing.v1 import AppTest

from rumorcore.core.settings import load_settings
from rumorcore.evidence.items import Item
from rumorcore.evidence.library import Library
from tests.support.checks import BRIDGE, CHECKS

APP = Path(__file__).parents[2] / "app"


@pytest.fixture
def page(monkeypatch, predictor, tmp_path):
    monkeypatch.syspath_prepend(APP)
    monkeypatch.setattr("components.models._defaults", lambda *_: predictor)
    monkeypatch.setenv("RUMORCORE_LIBRARY", str(tmp_path / "library.sqlite"))
    Library(load_settings().library, bases=predictor.bases).add(
        [Item(**check) for check in CHECKS], "checks.jsonl"
    )

    def opened(name, address="127.0.0.1", hosts=()):
        options = {"server.address": address, "server.allowedHosts": hosts}
        monkeypatch.setattr("streamlit.get_option", lambda k: options.get(k, config.get_option(k)))
        app = AppTest.from_file(str(APP / "Home.py"), default_timeout=600).run()
        return app.switch_page(f"views/{name}.py").run()

    return opened


def press(app, label):
    next(button for button in app.button if button.label == label).click().run()
    assert not app.exception


def shown(app):
    return " ".join(element.proto.body for element in app.get("html"))


def test_the_library_is_searched_and_emptied(page):
    app = page("library")
    assert "Same claim" in shown(app.text_input[0].set_value(BRIDGE).run())
    press(app, "Remove 4 for good")
    assert "empty" in app.info[0].value and not len(Library(load_settings().library))


@pytest.mark.parametrize(("address", "hosts"), [("0.0.0.0", []), ("127.0.0.1", ["desk.example"])])
def test_a_shared_app_neither_changes_its_library_nor_fetches_more(page, address, hosts):
    app = page("library", address, hosts)
    assert app.dataframe and not [b for b in app.button if b.label.startswith(("Add", "Remove"))]
    assert app.session_state["settings"].sources == ("bluesky",)


def test_a_table_is_asked_for_its_encoding_and_columns(page):
    app = page("library")
    table = "Aussage,Urteil\nDie Fähre fährt nicht mehr,Falsch\n".encode("cp1252")
    app.file_uploader[0].set_value([("prüfungen.csv", table, "text/csv")]).run()
    for label, answer in (("Encoding", "cp1252"), ("Claim", "Aussage"), ("Rating", "Urteil")):
        assert app.warning and next(b for b in app.button if b.label == "Add the files").disabled
        next(box for box in app.selectbox if box.label.startswith(label)).set_value(answer).run()
    press(app, "Add the files")
    (item,) = Library(load_settings().library).items("prüfungen.csv")
    assert (item.claim, item.rating) == ("Die Fähre fährt nicht mehr", "Falsch")


def test_a_claim_is_looked_up_at_once_and_the_web_is_asked_only_by_the_button(page, web):
    app = page("claim")
    press(app, "Find evidence")
    assert "no claim" in app.error[0].value
    app.text_area[0].set_value(BRIDGE).run()
    assert not web.requests
    assert "Its rating counts" in shown(app) and "What the evidence says" in shown(app)
    press(app, "Find evidence")
    assert "could not be reached" in shown(app)
