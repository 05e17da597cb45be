"""The tab that removes and adds posts, and shows the answers before and after."""

from typing import TYPE_CHECKING

import streamlit as st
from state.thread_view import ThreadView

from components import verdict
from components.thread.reading import ThreadReading, open_thread
from rumorcore.core.text.wording import shortened

if TYPE_CHECKING:
    from rumorcore.verify.threads.what_if import Edit

_QUOTED_CHARACTERS = 80


def what_if(thread: ThreadReading) -> None:
    _controls(thread)
    if not thread.view.edits:
        return
    st.text("\n".join(words for _, words in thread.view.edits))
    edits = tuple(edit for edit, _ in thread.view.edits)
    result = thread.remembered(
        ("what-if", edits, frozenset(thread.opened.review.stances.items())),
        "Reading the changed thread",
        lambda _: thread.predictor.what_if(thread.cascade, *edits),
    )
    sides = {"As it is": result.before, "What if": result.after}
    for column, (title, prediction) in zip(st.columns(2), sides.items(), strict=True):
        with column:
            st.subheader(title, anchor=False)
            dispute = f"{prediction.dispute.headline}\n" if prediction.dispute else ""
            st.text(dispute + verdict.in_brief(prediction))
            verdict.chart(prediction.probabilities)


def _controls(thread: ThreadReading) -> None:
    from rumorcore.verify.threads import what_if as edits

    post, view, key = thread.selected, thread.view, thread.opened.key
    quoted = "an absent post" if post.missing else f"“{shortened(post.text, _QUOTED_CHARACTERS)}”"
    changed = edits.edited(thread.cascade, [edit for edit, _ in view.edits])
    is_left = any(left.id == post.id and not left.missing for left in changed.posts)
    choices: dict[str, tuple[Edit, str, bool]] = {
        "Remove the post": (edits.RemovePost(post.id), f"Removed {quoted}", is_left),
        "Remove its branch": (
            edits.RemoveBranch(post.id),
            f"Removed the branch from {quoted}",
            is_left and bool(post.parent),
        ),
        "Remove its account": (
            edits.RemoveAccount(post.user or ""),
            f"Removed the account {thread.names.get(post.user or '')}",
            is_left and bool(post.user),
        ),
    }
    st.text(f"Selected: {quoted}. Pick another in the graph or the conversation.")
    with st.container(horizontal=True):
        for label, (edit, words, possible) in choices.items():
            st.button(label, on_click=_add, args=(key, edit, words), disabled=not possible)
        count = len(view.edits)
        st.button(
            "Undo",
            key=f"undo-{count}",
            on_click=view.undo,
            args=(count,),
            disabled=not count,
            icon=":material/undo:",
        )
    with st.form("reply", clear_on_submit=True, border=False):
        row = st.container(horizontal=True, vertical_alignment="bottom")
        text = row.text_input("A reply to it", placeholder="That is not true, I was there")
        sent = row.form_submit_button("Add the reply", disabled=bool(post.parent) and not is_left)
    if sent and text.strip():
        words = f"Added the reply “{shortened(text, _QUOTED_CHARACTERS)}”"
        _add(key, edits.AddReply(post.id, text), words)
        st.rerun()
    st.caption("These are experiments: the case itself does not change.")


def _add(case_key: str, edit: "Edit", words: str) -> None:
    if opened := open_thread(case_key):
        opened.view(ThreadView).add_edit(opened.cascade, edit, words)
