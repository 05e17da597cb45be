"""What is loaded: adding files of posts and of labels, listing them, and removing them."""

from pathlib import Path

import streamlit as st
from state import cases
from state.open_items import OpenCollection
from state.visitors import current_desk

from components import intake as ways
from components.frame import plain, show_error
from rumorcore.core.errors import InputError
from rumorcore.core.text.wording import counted, shortened
from rumorcore.ingest import Upload
from rumorcore.service import collections, loads
from rumorcore.service.files import Intake

_EXAMPLES = {
    "Try the invented examples": ["storm-posts.csv"],
    "Try them with accounts that act together": ["storm-posts.csv", "ring-posts.csv"],
}
_INTAKE, _LABEL_NOTES = "triage-intake", "triage-label-notes"


def loaded(opened: OpenCollection | None) -> None:
    if opened is None:
        _posts_box(None)
        _this_visit(None)
        st.info(
            "Load the threads or loose posts about an event. They are grouped into stories, to "
            "show which are growing, who spreads them and who corrects them."
        )
        buttons, folder = st.container(horizontal=True), Path(__file__).parents[2] / "examples"
        for label, files in _EXAMPLES.items():
            if buttons.button(label):
                _take(None, Intake.of([Upload(own, (folder / own).read_bytes()) for own in files]))
        return
    collection, intake = opened.collection, _intake(opened)
    names = ", ".join([collection.name, *collections.label_files(collection)])
    title = f"Loaded: {plain(shortened(names, 90))}. " * bool(collection.cases)
    # One case out of a whole file usually means that its rows were read in the wrong way.
    needs_attention = intake and (intake.failures or intake.questions or len(intake.cases) < 2)
    messages = st.container()
    with st.expander(f"{title}Add or remove files", not collection.cases, key="loaded"):
        posts, labels = st.columns(2)
        with posts:
            _posts_box(opened)
        with labels:
            _labels_box(opened)
        if not needs_attention:
            _this_visit(opened)
        _remove_buttons(opened)
    with messages:
        if needs_attention:
            _this_visit(opened)
        for note in st.session_state.pop(_LABEL_NOTES, []):
            (st.text if isinstance(note, str) else show_error)(note)
        _lapsed(opened)


def _intake(opened: OpenCollection | None) -> Intake | None:
    """This visit's files, which can still be parsed in another way."""
    key, intake = st.session_state.get(_INTAKE, (None, None))
    if not intake or key != (opened and opened.key):
        return None
    kept = loads.still_loaded(opened.collection, intake.uploads) if opened else intake.uploads
    if len(kept) < len(intake.uploads):
        intake = Intake.of(kept) if kept else None
        st.session_state[_INTAKE] = key, intake
    return intake


def _posts_box(opened: OpenCollection | None) -> None:
    about = "Any readable files, or a zip. They are added to what is loaded."
    if uploads := ways.dropped("Upload many cases", "triage-files", about):
        intake = _intake(opened)
        _take(opened, intake.adding(uploads) if intake else Intake.of(uploads))


def _this_visit(opened: OpenCollection | None) -> None:
    if (intake := _intake(opened)) and (changed := ways.review(intake)):
        _take(opened, changed)


def _take(opened: OpenCollection | None, intake: Intake) -> None:
    if opened:
        opened.change(loads.with_files, intake)
    elif intake.cases:
        opened = cases.open_collection(intake)
    st.session_state[_INTAKE] = opened and opened.key, intake
    st.rerun()


def _remove_buttons(opened: OpenCollection) -> None:
    with st.container(horizontal=True):
        for load in loads.loads_of(opened.collection):
            st.button(
                f"Remove {plain(', '.join(load.names))} ({counted(len(load.cases), 'case')})",
                key=f"remove-load-{load.id}",
                icon=":material/close:",
                on_click=opened.change,
                args=(loads.without_load, load.id),
            )
        for name in collections.label_files(opened.collection):
            st.button(
                f"Remove the labels of {plain(name)}",
                key=f"remove-labels-{name}",
                icon=":material/close:",
                on_click=opened.change,
                args=(collections.without_label_file, name),
            )
        if st.button("Start another collection", help="This one stays among your cases on Home."):
            cases.close("triage")
            st.rerun()
    if not (opened.collection.cases or opened.collection.removed):
        current_desk().delete(opened.key)
        cases.forget(opened.key)
        cases.close("triage")
        st.rerun()


def _lapsed(opened: OpenCollection) -> None:
    if removed := opened.collection.removed:
        with st.container(horizontal=True, vertical_alignment="center", border=True):
            st.text(f"Your labels and edits on {counted(len(removed), 'removed thread')} are kept.")
            st.button("Restore them", on_click=opened.change, args=(loads.with_lapsed_restored,))
            st.button("Discard them", on_click=opened.change, args=(loads.without_lapsed,))


def _labels_box(opened: OpenCollection) -> None:
    about = "A table with the columns id (or url) and label, and optionally event."
    if not (uploads := ways.dropped("Labels (optional)", "triage-labels", about)):
        return
    notes = st.session_state[_LABEL_NOTES] = []
    for upload in uploads:
        try:
            collection, matched = collections.with_label_file(opened.collection, upload)
        except InputError as error:
            notes.append(error)
        else:
            opened.update(collection)
            notes += matched
    st.rerun()
