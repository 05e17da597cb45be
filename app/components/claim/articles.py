"""Files that are dropped on a claim, as evidence. A bad one costs the others nothing."""

from dataclasses import dataclass, field

import streamlit as st
from state.open_items import OpenCase

from components import intake
from components.frame import plain, progress, show_error
from components.intake import opening
from rumorcore.core.errors import InputError
from rumorcore.ingest import Upload
from rumorcore.service import arrivals


@dataclass
class Arrived:
    """The errors and notes that files left, until they are dismissed."""

    on_top: list[Exception | str] = field(default_factory=list)
    by_uploader: list[Exception | str] = field(default_factory=list)
    waiting: list[Upload] = field(default_factory=list)
    """Kept until they have been read, since a click meanwhile starts the run again."""


def article_uploader(opened: OpenCase) -> None:
    view = opened.view(Arrived)
    view.waiting += intake.dropped(
        "Add evidence from files, or open a saved case",
        "articles",
        "Evidence as a page, PDF, Word or text file, a picture, a recording, an email or a table "
        "of figures. Cases as rumorcore's JSON, or as a table with a row for each passage.",
    )
    if view.waiting:
        with progress("Reading") as shown:
            case_files = [own for own in view.waiting if arrivals.holds_cases(own)]
            others = [own for own in view.waiting if own not in case_files]
            pieces, errors = arrivals.evidence_in(others, shown)
            view.waiting, view.by_uploader = [], list(errors)
            try:
                opened.update(arrivals.with_evidence(opened.case, pieces))
            except InputError as error:
                view.by_uploader.append(error)
        if case_files:
            opening.take_files("claim", case_files)
        st.rerun()
    _until_dismissed(view.by_uploader, "uploader")


def arrival_notes(opened: OpenCase) -> None:
    _until_dismissed(opened.view(Arrived).on_top, "arrival")


def _until_dismissed(messages: list[Exception | str], key: str) -> None:
    if not messages:
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        with st.container(gap="xxsmall"):
            for message in messages:
                st.caption(plain(message)) if isinstance(message, str) else show_error(message)
        st.button("Dismiss", f"dismiss-{key}", on_click=messages.clear, type="tertiary")
