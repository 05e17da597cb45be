"""The table of threads, with its filters and what can be done to the selected rows."""

from functools import partial

import streamlit as st

from components.triage import downloads
from components.triage.actions import act, leave_for
from components.triage.analysis import Triage
from components.triage.panel import ROWS_A_PAGE, page_of, panel
from components.triage.rows import COLUMNS, kept_rows, rows_of
from rumorcore.core.fields import to_label
from rumorcore.core.text.wording import shortened

_NEW_STORY = "A new story"


def tab(triage: Triage) -> None:
    view, rows = triage.view, rows_of(triage)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.text_input("Search the text, id, event or story", **triage.bound("search", page=0))
        verdicts = sorted({*(row.verdict for row in rows), *view.verdicts})
        st.multiselect("Verdict", verdicts, **triage.bound("verdicts", page=0))
        st.toggle("Conclusive only", **triage.bound("conclusive_only", page=0))
        st.toggle("The selected story only", **triage.bound("story_only", page=0))
    kept = kept_rows(triage, rows)
    keys = {row.key for row in rows}
    selected = [key for key in view.selected if key in keys]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(
            "Open the selected case",
            type="primary",
            disabled=not selected,
            on_click=leave_for,
            args=tuple(selected[-1:]),
        )
        _for_selected(triage, selected)
        st.caption(
            f"{len(kept):,} of {len(rows):,} rows"
            + (f", {len(selected):,} selected" if selected else "")
        )
    shown = page_of(len(kept), view.page)
    panel(
        "thread_table",
        triage.key("table"),
        partial(act, triage),
        rows=kept[shown.start : shown.stop],
        shown=shown,
        total=len(kept),
        size=ROWS_A_PAGE,
        view=view,
        columns=list(COLUMNS),
        choices=triage.label_choices,
    )
    downloads.of_table(triage, kept)


def _for_selected(triage: Triage, selected: list[str]) -> None:
    move_key, label_key = triage.key("move"), triage.key("label")
    numbered = enumerate(triage.stories if selected else (), 1)
    targets = {f"{number}. {shortened(story.title, 70)}": story for number, story in numbered}

    def move() -> None:
        target, st.session_state[move_key] = st.session_state[move_key], None
        if target:
            triage.edit_stories(triage.edits.with_moved(selected, targets.get(target)))
            triage.view.selected = []

    def label() -> None:
        name, st.session_state[label_key] = st.session_state[label_key], None
        if name:
            triage.label(selected, to_label(name) or "")
            triage.view.selected = []

    menu = partial(
        st.selectbox, index=None, disabled=not selected, label_visibility="collapsed", width=280
    )
    words = "Move the selected to"
    menu(words, [_NEW_STORY, *targets], placeholder=f"{words}…", key=move_key, on_change=move)
    words = "Label the selected as"
    menu(
        words,
        triage.label_choices,
        placeholder=f"{words}…",
        accept_new_options=True,
        key=label_key,
        on_change=label,
    )
