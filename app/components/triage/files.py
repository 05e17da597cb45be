"""What is loaded: adding files of posts and of labels, listing them, and removing them."""

from pathlib import Path
from typing import NamedTuple

import streamlit as st
from state import cases
from state.triage import Load, Work
from state.visitors import current_desk

from components import intake as ways
from components.frame import plain, show_error
from components.intake import Intake
from rumorcore.core.errors import InputError
from rumorcore.core.text.wording import counted, shortened
from rumorcore.ingest import Failure, Upload
from rumorcore.ingest.tables.labels import LabelTable
from rumorcore.stories.threads import threads_of

EXAMPLE = Path(__file__).parents[2] / "examples" / "storm-posts.csv"
_READING, _LABELS = "triage-reading", "triage-label-file"


class _Reading(NamedTuple):
    """This visit's files, which can still be read in another way or removed one by one."""

    collection: str | None
    intake: Intake


def loaded(work: Work | None) -> list[Failure]:
    """Returns the items of this visit's files that could not be read."""
    intake = _intake(work)
    if work is None:
        _posts_box(None, intake)
        _this_visit(None, intake)
        st.info(
            "Load the threads or loose posts about an event. They are grouped into stories, to "
            "show which are growing, who spreads them and who corrects them."
        )
        if st.button("Try the invented examples"):
            _take(None, Intake.of([Upload(EXAMPLE.name, EXAMPLE.read_bytes())]))
        return []
    names = ", ".join([work.opened.collection.name, *work.label_files])
    messages = st.container()
    with st.expander(f"Loaded: {plain(shortened(names, 90))}. Add or remove files", key="loaded"):
        posts, labels = st.columns(2)
        with posts:
            _posts_box(work, intake)
        with labels:
            _labels_box(work)
        # One case out of a whole file usually means that its rows were read in the wrong way.
        needs_attention = intake and (intake.failures or intake.questions or len(intake.cases) < 2)
        if not needs_attention:
            _this_visit(work, intake)
        _earlier(work, intake)
    with messages:
        if needs_attention:
            _this_visit(work, intake)
        _label_messages()
    return intake.failures if intake else []


def _intake(work: Work | None) -> Intake | None:
    reading: _Reading | None = st.session_state.get(_READING)
    is_current = reading and reading.collection == (work.opened.key if work else None)
    return reading.intake if reading and is_current else None


def _posts_box(work: Work | None, intake: Intake | None) -> None:
    about = "Any readable files, or a zip. They are added to what is loaded."
    if uploads := ways.dropped("Upload many cases", "triage-files", about):
        _take(work, intake.adding(uploads) if intake else Intake.of(uploads))


def _this_visit(work: Work | None, intake: Intake | None) -> None:
    if intake and (changed := ways.review(intake, removable=True)):
        _take(work, changed)


def _take(work: Work | None, intake: Intake) -> None:
    load = Load(intake.key, [upload.name for upload in intake.uploads], intake.cases)
    earlier = _intake(work)
    if work:
        work.set_loads([*(own for own in work.loads if not earlier or own.id != earlier.key), load])
    elif intake.cases:
        work = Work(cases.open_collection(", ".join(load.names), intake.cases))
        work.set_loads([*(own for own in work.loads if own.cases != load.cases), load])
    st.session_state[_READING] = _Reading(work.opened.key if work else None, intake)
    _rerun(work)


def _rerun(work: Work | None) -> None:
    """With no case left, the page is empty again."""
    if work and not work.opened.collection.cases:
        if intake := _intake(work):
            st.session_state[_READING] = _Reading(None, intake)
        if not any(work.opened.collection.edits.values()):
            current_desk().delete(work.opened.key)
            cases.forget(work.opened.key)
        cases.close("triage")
    st.rerun()


def _earlier(work: Work, intake: Intake | None) -> None:
    with st.container(horizontal=True):
        for load in work.loads:
            if intake and load.id == intake.key:
                continue
            label = f"Remove {plain(', '.join(load.names))} ({counted(len(load.cases), 'case')})"
            if st.button(label, key=f"remove-load-{load.id}", icon=":material/close:"):
                work.set_loads([own for own in work.loads if own.id != load.id])
                _rerun(work)
        for name in work.label_files:
            label, key = f"Remove the labels of {plain(name)}", f"remove-labels-{name}"
            st.button(
                label,
                key=key,
                icon=":material/close:",
                on_click=work.remove_label_file,
                args=(name,),
            )
        if st.button("Start another collection", help="This one stays among your cases on Home."):
            cases.close("triage")
            st.rerun()


def _labels_box(work: Work) -> None:
    about = "A table with the columns id (or url) and label, and optionally event."
    if not (uploads := ways.dropped("Labels (optional)", "triage-labels", about)):
        return
    notes: list[str | InputError] = []
    for upload in uploads:
        try:
            notes += _add_labels(work, upload)
        except InputError as error:
            notes.append(error)
    st.session_state[_LABELS] = notes
    st.rerun()


def _add_labels(work: Work, upload: Upload) -> list[str]:
    table, values = LabelTable.read(upload), {}
    for thread in threads_of(work.cases()):
        case = table.apply(thread.case.model_copy(update={"label": None, "event": None}))
        if given := case.model_dump(include={"label", "event"}, exclude_none=True):
            values[thread.key] = given
    if values:
        work.add_label_file(upload.name, values)
    return [f"{upload.name} matched {counted(len(values), 'case')}.", *table.notes()]


def _label_messages() -> None:
    """Once, after a file of labels has been read."""
    for note in st.session_state.pop(_LABELS, []):
        if isinstance(note, str):
            st.text(note)
        else:
            show_error(note)
