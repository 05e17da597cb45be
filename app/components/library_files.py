"""Adds uploaded files to the library, after any question about how to parse them."""

from dataclasses import replace
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from components import column_form, library
from components.frame import plain
from rumorcore.ingest import Options, Upload
from rumorcore.service.files import in_words
from rumorcore.service.library import FilePreview, Filling


def adding(questions: DeltaGenerator) -> None:
    """`questions` is a wider place on the page, for a table's form."""
    files = st.file_uploader(
        "Fact-checks and articles", accept_multiple_files=True, key=f"files-{library.changes()}"
    )
    st.caption("Tables of checks, ClaimReview feeds and pages, and articles.")
    known = st.session_state.get("library-previews", {})
    previews = st.session_state["library-previews"] = {
        file.file_id: known.get(file.file_id)
        or FilePreview.of(Upload(file.name, file.getvalue()), Options())
        for file in files
    }
    with questions:
        _questions(previews)
    is_ready = previews and not any(own.question for own in previews.values())
    if st.button("Add the files", disabled=not is_ready, type="primary"):
        library.changed(library.fill(partial(_add_all, previews)))


def _add_all(previews: dict[str, FilePreview], into: Filling) -> None:
    for own in previews.values():
        into.add(own.upload, own.options)


def _questions(previews: dict[str, FilePreview]) -> None:
    """One file at a time: the first with a question, or else the one that the user chooses."""
    if not (keys := [key for key, own in previews.items() if own.columns or own.question]):
        return
    with st.container(border=True):
        key = next((key for key in keys if previews[key].question), keys[0])
        if keys[1:]:
            key = st.selectbox("File", keys, keys.index(key), lambda k: previews[k].upload.name)
        preview = previews[key]
        options = _chosen(preview, key)
    if options != preview.options:
        previews[key] = FilePreview.of(preview.upload, options)
        st.rerun()


def _chosen(preview: FilePreview, key: str) -> Options:
    options, question, name = preview.options, preview.question, preview.upload.name
    asked = question.remedy.setting if question and question.remedy else None
    form = f"{key}-{options.encoding}"  # another encoding gives the columns other names
    if question and preview.columns and asked == "column":
        column_form.show_question(question, preview.columns, form)
    elif question:
        st.warning(plain(f"{name}: {in_words(question)}"))
    with st.container(horizontal=True):
        for setting, (_, answers) in column_form.SETTINGS.items():
            now = getattr(options, setting)
            if setting == asked or now in answers:
                choice = column_form.choose_setting(setting, now, name, key)
                options = replace(options, **{setting: choice or now})
    if not preview.columns:
        return options
    st.text(name)
    columns = column_form.choose_columns(preview.columns, form)
    return replace(options, columns=columns if options.encoding == preview.options.encoding else {})
