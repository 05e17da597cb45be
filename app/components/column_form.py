"""Controls for how a file is parsed: a table's columns, its encoding and its order of dates."""

from collections.abc import Collection
from typing import Any

import streamlit as st

from components.download_button import download_button
from components.frame import guarded, plain
from rumorcore.core.errors import RumorcoreError
from rumorcore.ingest.tables.mapping import ColumnMap
from rumorcore.service.files import load_mapping, mapping_json

SETTINGS = {
    "encoding": (
        "Encoding",
        {
            "cp1252": "Western European, Windows (cp1252)",
            "mac-roman": "Western European, Mac",
            "cp1250": "Central European (cp1250)",
            "cp1251": "Cyrillic (cp1251)",
            "cp1256": "Arabic (cp1256)",
            "gb18030": "Chinese (GB 18030)",
            "shift-jis": "Japanese (Shift JIS)",
            "utf-16": "UTF-16",
        },
    ),
    "date_order": ("Date order", {"dmy": "Day first", "mdy": "Month first"}),
}
_ROWS_SHOWN = 5


def choose_setting(setting: str, now: str | None, file_name: str, key: str) -> Any:
    """The answer to one of `SETTINGS`, or None while there is none."""
    label, answers = SETTINGS[setting]
    return st.selectbox(
        f"{label} of {plain(file_name)}",
        answers,
        list(answers).index(now) if now in answers else None,
        answers.__getitem__,
        key=f"{setting}-{key}",
        width=360,
    )


def as_drafted(columns: ColumnMap, key: str) -> ColumnMap:
    """The mapping with the choices made so far in the form of this key."""
    # One draft at a time, so that those of old forms do not pile up.
    if st.session_state.get("columns-draft", [None])[0] != key:
        st.session_state["columns-draft"] = (key, dict(columns.chosen))
    return columns.choosing(_draft())


def choose_columns(columns: ColumnMap, key: str, hidden: Collection[str] = ()) -> dict[str, str]:
    """Show a table's first rows and a control for each field. Returns the choices so far."""
    columns = as_drafted(columns, key)
    header = columns.sheet.header
    rows = [dict(zip(header, own, strict=True)) for _, own in columns.sheet.rows[:_ROWS_SHOWN]]
    # A collector writes dozens of columns, and those in use would be out of sight.
    in_use = map(columns.name, columns.kind.labels if columns.collector else ())
    order = [name for name in dict.fromkeys((*in_use, *header)) if name]
    st.dataframe(rows, hide_index=True, column_order=order)
    with st.container(horizontal=True):
        for field in columns.kind.labels:
            if field not in hidden:
                _choice(columns, field, key)
    st.caption(plain(columns.describe()))
    with st.container(horizontal=True):
        saved = mapping_json(columns.mapping())
        download_button("Save this mapping", lambda: saved, "mapping.json", type="tertiary")
        with st.popover("Use a saved mapping", type="tertiary"):
            _saved_mapping(columns, key)
    return dict(_draft())


def show_question(error: RumorcoreError, columns: ColumnMap, key: str) -> None:
    """A question about the form's table, with a button for each answer that is no column."""
    cause = error.cause.partition(" The columns are")[0].partition(" The keys are")[0]
    st.warning(plain(f"{cause} {error.remedy.advice}." if error.remedy else cause))
    field = error.remedy.example.lstrip('"').partition("=")[0] if error.remedy else ""
    columns = as_drafted(columns, key)
    answers = dict(columns.kind.choices.get(field, {}))
    if field in columns.kind.names and field != "id" and field not in columns.chosen:
        name = columns.name(field)
        if name or field not in ("text", "claim"):
            answers = {name: "It is right as shown"}
    for answer, words in answers.items():
        st.button(words, f"say-{key}-{answer}", on_click=_draft().update, args=({field: answer},))


def _draft() -> dict[str, str]:
    return st.session_state["columns-draft"][1]


def _choice(columns: ColumnMap, field: str, key: str) -> None:
    """Shows what the mapping now takes, which a choice for another field can change."""
    widget, answers = f"column-{key}-{field}", columns.kind.choices.get(field)

    def keep() -> None:
        _draft()[field] = st.session_state[widget] or ""

    now = columns.chosen.get(field) if answers else columns.name(field)
    st.session_state[widget] = now or None
    options = answers or {name: name for name in columns.sheet.header}
    st.selectbox(
        columns.kind.labels[field],
        options,
        None,
        options.__getitem__,
        key=widget,
        on_change=keep,
        width=356 if answers else 170,
        placeholder="As the table shows" if answers else "None",
    )


def _saved_mapping(columns: ColumnMap, key: str) -> None:
    file = st.file_uploader("A mapping saved from this form", "json", key=f"mapping-{key}")
    if not file or st.session_state.get("mapping-used") == file.file_id:
        return
    with guarded():
        chosen = columns.choosing(load_mapping(file.getvalue())).chosen
        st.session_state["columns-draft"] = (key, chosen)
        st.session_state["mapping-used"] = file.file_id
        st.rerun()
