"""A thread's page, Compare and Models, without a browser."""

import gc
import json
import threading
import weakref

import pytest
from streamlit.testing.v1 import AppTest

from rumorcore import examples
from rumorcore.core.errors import NetworkError
from rumorcore.models.shared.network import Network
from tests.support.cases import example, tree
from tests.support.pages import APP, go, press, run

THREADS = examples.TITLES["cascade"]
TABS = ["Posts that mattered", "What if", "Over time", "Where to look", "All posts"]


@pytest.fixture
def page(monkeypatch, predictor):
    monkeypatch.syspath_prepend(APP)
    monkeypatch.setattr("components.models._defaults", lambda *_: predictor)
    monkeypatch.setattr("components.models.load_in_background", lambda: None)
    return lambda name: go(AppTest.from_file(str(APP / "Home.py"), default_timeout=300).run(), name)


def on_tab(app, key, tab):
    app.session_state[key] = tab
    return run(app)


def shown(app):
    return " ".join(element.proto.body for element in app.get("html"))


def open_case(app):
    tab = app.session_state["tab"]
    return tab.items[tab.showing["cascade"]]


def explorer_data(app):
    sent = (element.proto for element in app.get("bidi_component"))
    return next(json.loads(proto.json) for proto in sent if proto.component_name == "explorer")


@pytest.mark.parametrize("name", THREADS)
def test_an_example_gets_the_librarys_answers_and_follows_to_compare(page, predictor, name):
    prediction = predictor.predict(example(name))
    app = press(page("cascade"), THREADS[name])
    assert prediction.headline in shown(app) and prediction.dispute.headline in shown(app)
    compared = shown(go(app, "compare"))
    for model in prediction.models:
        assert f"<strong>{predictor.member(model).network.title}</strong>" in compared


def test_counts_agree_and_leave_out_absent_posts(page):
    posts = [
        {"id": "b", "parent": "gone", "text": "That is not true", "user": "demo_b"},
        {"id": "c", "parent": "gone", "text": "Source?", "user": "demo_c"},
        {"id": "d", "parent": "c", "text": "None yet", "user": "demo_b"},
    ]
    app = page("cascade")
    app.text_area[0].set_value(json.dumps({"posts": posts}))
    app = on_tab(press(app, "Read the pasted text"), "cascade-tab", "All posts")
    data = explorer_data(app)
    assert data["summary"] == "3 posts, 2 repliers"
    assert sum(stance["count"] for stance in data["stances"].values()) == 3
    assert len(app.dataframe[0].value) == 3
    assert "It is not in the file" in shown(app) and "Cannot tell from the thread" in shown(app)


def pasted(app, case):
    app.text_area[0].set_value(case.to_json())
    return press(app, "Read the pasted text")


def test_the_tree_comes_first_and_then_each_reading_of_the_stances(page, predictor, monkeypatch):
    may_go_on, as_read = threading.Semaphore(0), predictor.replies_as_read

    def held_back(_, cascade):
        for replies in as_read(cascade):
            may_go_on.acquire()
            yield replies

    monkeypatch.setattr(type(predictor), "replies_as_read", held_back)
    app = page("cascade")
    next(own for own in app.button if own.label == THREADS["bridge"]).click().run()
    rows = explorer_data(app)["rows"]
    assert len(rows) == example("bridge").size and not any("stance" in row for row in rows)
    may_go_on.release()
    while not explorer_data(app.run())["strongest"]:
        assert not app.exception
    assert all("stance" in row for row in explorer_data(app)["rows"][1:])
    assert explorer_data(app)["unsure"] and "Disputed" not in shown(app)
    may_go_on.release(100)
    assert not explorer_data(run(app))["unsure"] and "Disputed" in shown(app)


def test_the_thread_can_be_read_and_kept_when_the_models_cannot_load(page, predictor, monkeypatch):
    def unreachable(*_):
        raise NetworkError("The encoder could not be downloaded.")

    monkeypatch.setattr(type(predictor), "replies_as_read", unreachable)
    app = press(page("cascade"), THREADS["bridge"])
    assert "could not be downloaded" in app.error[0].value and explorer_data(app)["rows"]
    assert "Download the case" in [button.label for button in app.button]


def test_posts_are_sized_by_how_far_the_verdict_moves_without_them(page, predictor, bridge):
    data = explorer_data(press(page("cascade"), THREADS["bridge"]))
    heaviest = max(data["rows"], key=lambda row: float(row["weight"]))
    moved = max(predictor.influence(bridge).posts, key=lambda removal: removal.shift)
    assert float(heaviest["weight"]) == pytest.approx(moved.shift, rel=0.05)
    assert "influential" in data["notes"]["accounts"] and data["weightChoices"]["attention"]


def test_evidence_leads_whatever_it_says(page, bridge):
    words = shown(pasted(page("cascade"), bridge.replace(evidence=["It rained on Monday."])))
    assert words.index(">The evidence") < min(map(words.index, [">The thread m", ">The replies"]))


def test_each_claim_of_a_source_gets_its_own_answer(page):
    claims = [{"text": "The zoo has closed."}, {"text": "The ferry has sunk."}]
    source = " ".join(claim["text"] for claim in claims)
    thread = tree([0], [source, "Oh"], evidence=["The zoo is open."], review={"claims": claims})
    assert shown(pasted(page("cascade"), thread)).count("On the claim <q") == 2


def test_in_an_unmeasured_language_denials_are_only_possible_and_the_models_lean(page, predictor):
    denials = [f"Se ei ole totta, silta on auki ja ajoin sen yli kello {at}" for at in range(6)]
    texts = ["Sataman silta on romahtanut tänä aamuna, kertoo naapurini", *denials]
    app = pasted(page("cascade"), thread := tree([0] * 6, texts))
    assert explorer_data(app)["unsure"] and "Disputed" not in shown(app)
    prediction = predictor.predict(thread)
    assert prediction.abstains and f"{prediction.lean} Next: find evidence" in shown(app)


def test_a_file_is_offered_to_be_read_with_the_last_only_where_the_two_join(page):
    def offered(name, content):
        app.file_uploader[0].set_value([(name, content.encode(), "text/plain")])
        return [own.label for own in run(app).button if own.label.startswith("Read it together")]

    app, header = page("cascade"), "id,parent,text\n"
    assert not offered("cut.json", '{"posts": [')
    assert not offered("ferry.csv", f"{header}f1,,The ferry has sunk\nf2,f1,It has not\n")
    assert not offered("zoo.csv", f"{header}z1,,The zoo has closed\nz2,z1,Source?\n")
    assert offered("more.csv", f"{header}z3,z1,It is open\nz4,z3,So it is\n")
    assert "Replies to a post with no text here: It is open" in shown(go(app, "home"))


def test_no_post_is_listed_that_moved_nothing(page):
    app = on_tab(press(page("cascade"), THREADS["bridge"]), "cascade-tab", "Posts that mattered")
    assert app.dataframe[0].value["Points moved"].min() >= 0.1


def test_a_bad_paste_keeps_the_text_and_the_open_case(page):
    app = press(page("cascade"), THREADS["library"])
    app.text_area[0].set_value('{"posts": [')
    app = press(app, "Read the pasted text")
    assert "cut off" in app.error[0].value and app.text_area[0].value == '{"posts": ['
    assert "reading room" in shown(app)


def test_selecting_runs_no_model(page, monkeypatch):
    from state.thread_view import ThreadView

    app = press(page("cascade"), THREADS["bridge"])
    monkeypatch.setattr(Network, "run", lambda *_: pytest.fail("a model ran"))
    open_case(app).view(ThreadView).post = "4"
    assert explorer_data(run(app))["post"] == "4"


def test_threads_that_were_replaced_do_not_pile_up(page):
    app, opened = page("cascade"), weakref.WeakSet()
    for tab in [*TABS, *TABS[-2:]]:
        app.text_area[0].set_value(f"The zoo has closed, case {len(opened)} {tab}\n  It has not")
        opened.add(open_case(on_tab(press(app, "Read the pasted text"), "cascade-tab", tab)))
    gc.collect()
    # The last run's widgets can still hold one that the tab has let go.
    assert len(opened) - 1 <= len(app.session_state["tab"].items) < len(TABS)


def test_a_hosts_checkpoint_keeps_its_classes_and_disagrees_with_none(page, own_model, monkeypatch):
    monkeypatch.setenv("RUMORCORE_MODELS", str(own_model))
    app = go(press(page("cascade"), THREADS["bridge"]), "compare")
    assert "<strong>my-model</strong>" in shown(app) and "<strong>PSIN</strong>" in shown(app)
    agreement = next(text.value for text in app.text if "my-model" in text.value)
    assert agreement.split("With labels of its own: ")[1] in (
        "Hoax (my-model).",
        "Real (my-model).",
    )


@pytest.mark.parametrize("tab", ["Threads", "Claims", "The papers' splits"])
def test_the_models_page_has_its_tables(page, tab):
    assert len(on_tab(page("models"), "models-tab", tab).dataframe[0].value) >= 6


def test_the_models_page_gives_each_checkpoints_version(page, predictor):
    listed = shown(on_tab(page("models"), "models-tab", "Checkpoints in use"))
    assert all(version in listed for version in predictor.versions(predictor.models).values())
