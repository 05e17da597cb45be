"""The desk's cases, to search, open, delete and restore, and its export and import."""

import io
from collections.abc import Callable
from functools import partial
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
from rumorcore.desk.store import DAYS_RESTORABLE, UNRATED
from rumorcore.service.cases import export_desk, import_desk

_A_PAGE = 10
_KINDS = {
    "claim": ("Claim", "passage"),
    "cascade": ("Thread", "post"),
    "collection": ("Collection", "case"),
}
_FILTERS = RATING_WORDS | {UNRATED: "Not rated"}


def recent_cases() -> None:
    restorable = current_desk().deleted()
    deleted, keys = cases.current_tab().deleted, {listing.key for listing in restorable}
    _kept({key: listing for key, listing in deleted.items() if key in keys})
    if restorable:
        _deleted(restorable)


def _kept(deleted: dict[str, Listing]) -> None:
    desk = current_desk()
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
    with st.container(key="recent-cases", gap=None):
        for listing in sorted((listed | deleted).values(), key=lambda row: -row.revision):
            _row(listing, listing.key in deleted)
    if not found and (words or rating):
        st.caption("No case matches.")
    if found[most:]:
        st.button("Show more", on_click=st.session_state.update, kwargs={"desk-most": 2 * most})


def _deleted(listings: list[Listing]) -> None:
    desk = current_desk()
    place = st.expander("Deleted cases", key="deleted-cases", on_change="rerun", type="compact")
    if not place.open:
        return
    with place:
        kept = f"for {DAYS_RESTORABLE} days" if desk.path else "during this visit"
        st.caption(f"A deleted case can be restored {kept}. Then it is erased.")
        for listing in listings:
            key = listing.key
            with st.container(
                horizontal=True, vertical_alignment="center", key=f"case-row-{key}-x"
            ):
                st.html(_summary(listing, deleted=False))
                _button("Restore", key, partial(desk.restore, key))
                with st.popover("Erase", key=f"erasing-{key}", type="tertiary"):
                    _button("Erase it for good", key, partial(desk.erase, key), type="primary")


def _button(label: str, key: str, action: Callable[[], None], **options: Any) -> None:
    st.button(label, key=f"{label}-{key}", on_click=guarded()(action), **options)


def export_and_import() -> None:
    with st.expander("Export or import all the cases", type="compact"):
        desk = current_desk()
        download_button("Export as JSON Lines", lambda: "".join(export_desk(desk)), "cases.jsonl")
        about = "A file from Export. Cases that are already here are not doubled."
        uploads = intake.dropped("Import", "desk-import", about)
        if uploads:
            with guarded():
                files = (io.BytesIO(upload.content) for upload in uploads)
                st.session_state["desk-imported"] = import_desk(desk, files)
                st.rerun()
        if imported := st.session_state.pop("desk-imported", None):
            added, notes = imported
            st.success(f"Imported {counted(added, 'new case')}.")
            if notes:
                st.text("\n".join(notes), width="stretch")


def _row(listing: Listing, deleted: bool) -> None:
    key = listing.key
    with st.container(horizontal=True, vertical_alignment="center", key=f"case-row-{key}"):
        st.html(_summary(listing, deleted))
        if deleted:
            _button("Undo", key, partial(current_desk().restore, key), width=76)
        elif st.button("Open", key=f"open-{key}", width=76) and (opened := cases.reopen(key)):
            go_to(opened)
        _button("Delete", key, partial(cases.delete, listing), type="tertiary", disabled=deleted)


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
