"""The desk's cases, to search, open and delete, and the whole desk to export and import."""

import io
from html import escape
from typing import Any

import streamlit as st
from state import cases
from state.visitors import current_desk

from components import intake
from components.case.review import RATING_STYLES, RATING_WORDS
from components.download_button import download_button
from components.frame import guarded
from components.navigation import go_to
from rumorcore.core.text.wording import counted
from rumorcore.desk import Listing
from rumorcore.desk.json_lines import export_lines
from rumorcore.desk.store import UNRATED
from rumorcore.service.cases import import_desk

_A_PAGE = 10
_KINDS = {
    "claim": ("Claim", "passage"),
    "cascade": ("Thread", "post"),
    "collection": ("Collection", "case"),
}
_FILTERS = RATING_WORDS | {UNRATED: "Not rated"}


def recent_cases() -> None:
    desk, deleted = current_desk(), cases.current_tab().deleted
    if not (desk.recent(most=1) or deleted):
        st.caption("The claims and threads that you open will be listed here.")
        return
    kept: dict[str, Any] = {"label_visibility": "collapsed", "persist_state": "session"}
    with st.container(horizontal=True):
        words = st.text_input(
            "Search the cases", key="desk-search", placeholder="Search", live=True, **kept
        )
        rating = st.selectbox(
            "Rating",
            list(_FILTERS),
            None,
            _FILTERS.__getitem__,
            key="desk-rating",
            placeholder="Any rating",
            width=190,
            **kept,
        )
    most = st.session_state.get("desk-most", _A_PAGE)
    found = desk.recent(words, rating=rating, most=most + 1)
    listed = {listing.key: listing for listing in found[:most]}
    # A deleted case keeps its row, so that a second click does not land on its neighbour.
    gone = {key: listing for key, (listing, _) in deleted.items() if key not in listed}
    with st.container(key="recent-cases", gap=None):
        for listing in sorted((listed | gone).values(), key=lambda row: -row.revision):
            _row(listing, listing.key in gone)
    if not found and (words or rating):
        st.caption("No case matches.")
    if found[most:]:
        st.button("Show more", on_click=st.session_state.update, kwargs={"desk-most": 2 * most})


def export_and_import() -> None:
    with st.expander("Export or import all the cases", type="compact"):
        desk = current_desk()
        download_button("Export as JSON Lines", lambda: "".join(export_lines(desk)), "cases.jsonl")
        about = "A file from Export. Cases that are already here are not doubled."
        uploads = intake.dropped("Import", "desk-import", about)
        if uploads:
            with guarded():
                files = (io.BytesIO(upload.content) for upload in uploads)
                st.session_state["desk-imported"] = import_desk(desk, files)[0]
                st.rerun()
        if (added := st.session_state.pop("desk-imported", None)) is not None:
            st.success(f"Imported {counted(added, 'new case')}.")


def _row(listing: Listing, deleted: bool) -> None:
    key = listing.key
    with st.container(horizontal=True, vertical_alignment="center", key=f"case-row-{key}"):
        st.html(_summary(listing, deleted))
        if deleted:
            if st.button("Undo", key=f"undo-{key}", width=76):
                cases.undo_delete(key)
                st.rerun()
        elif st.button("Open", key=f"open-{key}", width=76) and (opened := cases.reopen(key)):
            go_to(opened)
        if st.button("Delete", key=f"delete-{key}", type="tertiary", disabled=deleted):
            cases.delete(listing)
            st.rerun()


def _summary(listing: Listing, deleted: bool) -> str:
    kind, part = _KINDS[listing.kind]
    day = listing.updated.astimezone()
    facts = f"{kind} · {counted(listing.size, part)} · {day.day} {day:%b %Y}"
    title = escape(" ".join(listing.title.split())[:300]) or "<i>No words yet</i>"
    if deleted:
        title, facts = f"<s>{title}</s>", "Deleted"
    elif listing.rating in RATING_STYLES:
        style = RATING_STYLES[listing.rating]
        mark = f'<span style="color: {style.colour}">{style.mark}</span>'
        facts = f'<span class="rc-tag">{mark} {RATING_WORDS[listing.rating]}</span> {facts}'
    return f'<div class="rc-case-title" dir="auto">{title}</div><div class="rc-note">{facts}</div>'
