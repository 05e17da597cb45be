"""The questions about a file, on a page that holds nothing else."""

from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

from tests.support.cases import shape, upload

APP = Path(__file__).parents[2] / "app"
ENGLISH = upload("Ref,Answers,Said\nA1,,It fell\nA2,A1,It did not\n", "english.csv")
GERMAN = upload("Nr,Antwort,Beitrag\nB1,,Sie fiel\nB2,B1,Nein\nB3,B2,Doch\n", "german.csv")


def script():
    import streamlit as st
    from components import intake

    state = st.session_state
    if "intake" not in state:
        state.intake = intake.Intake.of(state.uploads)
    if changed := intake.review(state.intake):
        state.intake = changed
        st.rerun()


@pytest.fixture
def opened(monkeypatch):
    monkeypatch.syspath_prepend(APP)

    def run(*uploads):
        app = AppTest.from_function(script, default_timeout=120)
        app.session_state.uploads = uploads
        assert not app.run().exception
        return app

    return run


def choose(app, label, value):
    assert (
        not next(box for box in app.selectbox if box.label == label)
        .set_value(value)
        .run()
        .exception
    )


def press(app, label):
    assert not next(own for own in app.button if own.label == label).click().run().exception


def shapes(app):
    return [shape(case) for case in app.session_state.intake.cases]


def test_each_file_gets_its_own_columns_beside_a_preview(opened):
    app = opened(ENGLISH, GERMAN)
    assert "Say which holds the text." in app.warning[0].value and not app.error
    choose(app, "Text", "Said")
    assert "seems to hold each post" in app.warning[0].value
    choose(app, "Id", "Ref")
    choose(app, "Replies to", "Answers")
    assert app.code[0].value == "It fell\n  It did not" and shapes(app) == []
    press(app, "Read again")
    for label, column in (("Text", "Beitrag"), ("Id", "Nr"), ("Replies to", "Antwort")):
        choose(app, label, column)
    press(app, "Read again")
    assert shapes(app) == ["A1(A2)", "B1(B2(B3))"] and not app.warning


def test_json_of_an_unknown_shape_goes_through_the_same_form(opened):
    app = opened(upload([{"ref": "a", "said": {"words": "It fell"}}], "odd.json"))
    choose(app, "Text", "said.words")
    press(app, "Read again")
    assert app.session_state.intake.cases[0].text == "It fell"


def test_the_encoding_and_the_date_order_are_asked_for_without_a_flag(opened):
    app = opened(upload("text,time\ncafé,01/02/2026 09:00\n".encode("cp1252"), "old.csv"))
    for label, answer in (("Encoding of", "cp1252"), ("Date order of", "dmy")):
        assert "--" not in app.warning[0].value.replace("\\", "")
        choose(app, next(box.label for box in app.selectbox if box.label.startswith(label)), answer)
    (case,) = app.session_state.intake.cases
    assert (case.text, case.source.time.month) == ("café", 2)


def test_a_failure_that_no_option_mends_is_an_error(opened):
    app = opened(upload("Too Many Requests", "saved.txt"))
    assert "does not look like a thread" in app.error[0].value


def test_the_preview_asks_what_convert_asks(opened):
    rows = "Said,time\nIt fell,01/02/2026 09:00\nNo,01/02/2026 09:05\n"
    app = opened(upload(rows, "a.csv"))
    choose(app, "Text", "Said")
    assert "day first or month first" in app.warning[0].value and not app.code
    choose(app, "Date order of this table", "dmy")
    press(app, "One thread: replies to the earliest")
    assert app.code[0].value == "It fell\n  No"
    press(app, "Read again")
    assert app.session_state.intake.cases[0].source.time.month == 2


def test_a_question_about_a_row_beyond_the_preview_is_shown(opened):
    rows = "".join(f"{at},1,Words {at}\n" for at in (*range(2, 400), 7))
    app = opened(upload(f"id,parent,text\n1,,It fell\n{rows[:-1]} again\n", "a.csv"))
    assert "different posts with the same id" in app.warning[0].value
