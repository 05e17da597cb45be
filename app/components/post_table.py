"""Tables of posts, whose rows select as a graph's nodes do."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import islice
from typing import Any

import pandas as pd
import streamlit as st
from state.study import Study, choose_cell

from rumorcore.viz.palette import STANCE_WORDS

_CELL_CHARACTERS = 300
_LISTED_ACCOUNTS = 2_000


def post_table(
    study: Study, key: str, ids: Sequence[str], columns: Mapping[str, Sequence[Any]] | None = None
) -> None:
    """A click or an arrow key on any cell selects that row's post."""
    key = f"{key}-{study.key}"
    study.table_rows[key] = ids
    column = study.table_columns.get(key, "Text")
    cells = [(ids.index(study.post), column)] if study.post in ids else []
    st.session_state[key] = {"selection": {"cells": cells}}
    posts = [study.posts[post_id] for post_id in ids]
    table = {
        "Text": [post.text[:_CELL_CHARACTERS] or "(absent)" * post.missing for post in posts],
        **(
            {"Account": [study.names.get(post.user or "") for post in posts]} if study.names else {}
        ),
        **(columns or {}),
    }
    st.dataframe(
        pd.DataFrame(table),
        height=min(38 + 35 * max(len(ids), 1), 388),
        hide_index=True,
        column_config={"Text": st.column_config.TextColumn(width="large")},
        key=key,
        on_select=partial(choose_cell, key),
        selection_mode="single-cell",
        placeholder="",
    )


def filters(study: Study, stances: Mapping[str, str]) -> list[str] | None:
    """The posts that match the search and the filters, or None where none is set."""
    with st.container(horizontal=True):
        words = st.text_input("Search the text", key=f"search-{study.key}").casefold().strip()
        wanted = st.multiselect(
            "Stance", STANCE_WORDS, format_func=STANCE_WORDS.__getitem__, key=f"stance-{study.key}"
        )
        listed = dict(islice(study.names.items(), _LISTED_ACCOUNTS))
        accounts = st.multiselect(
            "Account",
            listed,
            format_func=listed.__getitem__,
            key=f"accounts-{study.key}",
            disabled=not study.names,
        )
    if not (words or wanted or accounts):
        return None
    return [
        post.id
        for post in study.cascade.posts
        if words in f"{post.full_text}\n{study.names.get(post.user or '', '')}".casefold()
        and (not wanted or stances.get(post.id) in wanted)
        and (not accounts or post.user in accounts)
    ]
