"""Ways in: files, pasted text, links and examples, and what was read from them."""

from pathlib import Path

import streamlit as st
from state.settings import current_settings
from streamlit.runtime.uploaded_file_manager import UploadedFile

from components.frame import plain
from components.intake import choices
from rumorcore import examples
from rumorcore.core import Case, limits
from rumorcore.ingest import Upload
from rumorcore.ingest.report import counted
from rumorcore.service.files import Intake as Intake
from rumorcore.service.files import in_words, read

_FAILURES_SHOWN = 3
_LINES_SHOWN = 8


def as_upload(file: UploadedFile) -> Upload:
    return choices.as_last_read(Upload(file.name, file.getvalue()))


def dropped(label: str, key: str, description: str) -> list[Upload]:
    """The files that have just arrived. The uploader empties at once, ready for more."""
    state = st.session_state
    turn = state.get(f"{key}-turn", 0)

    def arrived() -> None:
        if state.get(f"{key}-turn", 0) == turn and (files := state.get(f"{key}-{turn}")):
            state[f"{key}-arrived"] = [as_upload(file) for file in files]
            state[f"{key}-turn"] = turn + 1

    # The browser turns a large file away itself, so no Python runs that could say why.
    words = f"This file could not be uploaded. The limit is {limits.DOCUMENT_BYTES.most >> 20} MB"
    style = Path(__file__).with_name("intake.css").read_text("utf-8")
    st.html(f"<style>{style.replace('REFUSED', words)}</style>")
    st.file_uploader(
        label, accept_multiple_files=True, key=f"{key}-{turn}", help=description, on_change=arrived
    )
    return state.pop(f"{key}-arrived", [])


def pasted(key: str) -> Intake | None:
    label = "Or paste a thread" + " or a Bluesky or Mastodon link" * current_settings().fetch
    hint = "The source post\n  A reply, indented under it\n    A reply to that reply"
    text = st.text_area(label, key=key, placeholder=hint, height=118, persist_state="session")
    if not st.button("Read the pasted text"):
        return None
    with st.spinner("Reading…"):
        return Intake.of_text(text, current_settings())


def example(kind: str) -> Case | None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption("Invented examples:", width="content")
        clicked = [name for name, title in examples.TITLES[kind].items() if st.button(title)]
    return read(examples.path_of(clicked[0]))[0] if clicked else None


def review(intake: Intake) -> Intake | None:
    """Shows what was read and what failed. Returns a new intake when the user changes a choice."""
    failures = [failure for failure in intake.failures if not intake.is_question(failure)]
    for failure in failures[:_FAILURES_SHOWN]:
        st.error(plain(f"{failure.place}: {in_words(failure.error)}"))
    if failures[_FAILURES_SHOWN:]:
        st.caption(f"And {len(failures) - _FAILURES_SHOWN:,} more that could not be read.")
    if intake.cases:
        st.text(" ".join(intake.notes[:_LINES_SHOWN]))
    if intake.notes[_LINES_SHOWN:]:
        st.expander("More notes").text("\n".join(intake.notes[_LINES_SHOWN:]))
    return choices.file_questions(intake) or choices.table_columns(intake)


def pick(intake: Intake) -> Case | None:
    """The case that was just picked among several."""
    cases, key = intake.cases, f"pick-{intake.key}"
    if len(cases) < 2:
        return None

    def title(at: int, case: Case) -> str:
        size = counted(case.size, "post") if case.kind == "cascade" else "claim"
        return f"{at + 1}. ({size}) {case.text[:110] or case.id}"

    at = st.selectbox(
        f"{len(cases):,} cases were read. Pick one",
        range(len(cases)),
        intake.to_open,
        [title(*own) for own in enumerate(cases)].__getitem__,  # Streamlit would keep the cases
        key=key,
        on_change=st.session_state.update,
        kwargs={"picked": key},
        persist_state="session",
    )
    return cases[at] if st.session_state.pop("picked", None) == key and at is not None else None
