"""Opens what a visitor brings to the claim's or the thread's page. Nothing open is lost by it."""

from collections.abc import Sequence
from typing import Literal

import streamlit as st
from state import cases

from components import intake as ways
from components.frame import plain
from components.intake import Intake
from components.navigation import go_to
from rumorcore.core import Case
from rumorcore.ingest import Upload

Kind = Literal["claim", "cascade"]


def files(kind: Kind, label: str, description: str) -> None:
    """An uploader. Files that arrive together are read together."""
    if uploads := ways.dropped(label, f"{kind}-files", description):
        take_files(kind, uploads)


def take_files(kind: Kind, uploads: list[Upload]) -> None:
    earlier = st.session_state.get(f"{kind}-intake")
    with st.spinner("Reading…"):
        fresh = Intake.of(uploads)
    joins = kind == "cascade" and earlier and fresh.joins(earlier)
    take(kind, fresh, list(earlier.uploads) if earlier and joins else None)


def take(
    kind: Kind,
    fresh: Intake | Case | None,
    earlier: list[Upload] | None = None,
    again: str | None = None,
) -> None:
    """Open what has just arrived, in its own page. What cannot be read changes nothing.

    `again` is the key of the case that the same files gave before they were parsed another way.
    """
    if fresh is None:
        return
    intake, case = (fresh, None) if isinstance(fresh, Intake) else (None, fresh)
    if intake and (at := intake.to_open) is not None:
        case = intake.cases[at]
    opened = cases.read_again(again, intake.cases) if again and intake else None
    if case and not opened:
        opened = cases.open_case(case)
    page = opened.case.kind if opened else kind
    st.session_state[f"{page}-intake"] = intake
    st.session_state[f"{page}-earlier-files"] = earlier
    st.session_state[f"{page}-intake-opened"] = opened.key if opened else again
    if opened:
        go_to(opened)
    st.switch_page(f"views/{page}.py")


def follow_up(kind: Kind) -> Intake | None:
    """The notes, failures and choices that the latest files left, until another case is opened."""
    state = st.session_state
    intake: Intake | None = state.get(f"{kind}-intake")
    opened, from_intake = cases.current_case(kind), state.get(f"{kind}-intake-opened")
    if not intake or (from_intake and (not opened or opened.key != from_intake)):
        return None
    take(kind, ways.review(intake), again=from_intake)
    if case := ways.pick(intake):
        opened = cases.open_case(case)
        state[f"{case.kind}-intake"] = state.pop(f"{kind}-intake")
        state[f"{case.kind}-intake-opened"] = opened.key
        go_to(opened)
    earlier = state.get(f"{kind}-earlier-files") if kind == "cascade" else None
    several = len(intake.cases) > 1
    if earlier or several:
        with st.container(horizontal=True):
            if several and st.button("See them all in Triage", type="tertiary"):
                go_to(cases.open_collection(intake))
            if earlier and st.button(
                f"Read it together with {plain(_names(earlier))}", type="tertiary"
            ):
                take(kind, Intake.of([*earlier, *intake.uploads]))
    return intake


def _names(uploads: Sequence[Upload]) -> str:
    first, *others = uploads
    return f"{first.name} and {len(others):,} more" if others else first.name
