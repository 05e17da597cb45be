"""Tables of posts, whose rows select as a graph's nodes do."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st
from state.thread_view import ThreadView

from components.thread.reading import ThreadReading, open_thread
from rumorcore.core.text.wording import shortened

_CELL_CHARACTERS = 300


def post_table(
    thread: ThreadReading,
    name: str,
    ids: Sequence[str],
    columns: Mapping[str, Sequence[Any]] | None = None,
) -> None:
    """A click or an arrow key on any cell selects that row's post."""
    key, selected = f"{name}-{thread.opened.key}", thread.selected.id
    thread.view.table_rows[key] = ids
    column = thread.view.table_columns.get(key, "Text")
    cells = [(ids.index(selected), column)] if selected in ids else []
    # Setting a table that already agrees would undo a click that is still on its way.
    if key not in st.session_state or _cells(key) != cells:
        st.session_state[key] = {"selection": {"cells": cells}}
    posts = [thread.posts[post_id] for post_id in ids]
    table: dict[str, Sequence[Any]] = {
        "Text": ["(absent)" if p.missing else shortened(p.text, _CELL_CHARACTERS) for p in posts]
    }
    if thread.names:
        table["Account"] = [thread.names.get(post.user or "") for post in posts]
    st.dataframe(
        pd.DataFrame(table | dict(columns or {})),
        height=min(38 + 35 * max(len(ids), 1), 388),
        hide_index=True,
        column_config={"Text": st.column_config.TextColumn(width="large")},
        key=key,
        on_select=partial(_choose_cell, thread.opened.key, key),
        selection_mode="single-cell",
        placeholder="",
    )


def _cells(table: str) -> list[tuple[int, str]]:
    return [(row, column) for row, column in st.session_state[table]["selection"]["cells"]]


def _choose_cell(case_key: str, table: str) -> None:
    if not (opened := open_thread(case_key)):
        return
    view = opened.view(ThreadView)
    for row, column in _cells(table)[:1]:
        post = opened.cascade.post(view.table_rows[table][row])
        view.table_columns[table] = column
        view.post, view.account = post.id, post.user if column == "Account" else None
