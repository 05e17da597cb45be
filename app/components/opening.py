"""Opens the case that a visitor brings to the claim or the cascade page."""

import streamlit as st
from state.draft import go_to, open_case

from components import intake as ways
from components.intake import Intake
from rumorcore.schema import Case


def take(kind: str, fresh: Intake | Case | None) -> None:
    """Open what has just arrived. What cannot be read leaves the open case as it is."""
    if fresh is None:
        return
    st.session_state[f"{kind}-intake"] = fresh if isinstance(fresh, Intake) else None
    if not isinstance(fresh, Intake):
        _open(kind, fresh)
    elif (at := fresh.to_open) is not None:
        _open(kind, fresh.cases[at])
    st.rerun()


def follow_up(kind: str) -> Intake | None:
    """The failures, questions and choices that the latest files left."""
    intake: Intake | None = st.session_state.get(f"{kind}-intake")
    if intake:
        ways.show_failures(intake)
        take(kind, ways.mended(intake))
        if case := ways.pick(intake):
            _open(kind, case)
    return intake


def _open(kind: str, case: Case) -> None:
    if case.kind != kind:
        st.session_state[f"{case.kind}-intake"] = st.session_state.pop(f"{kind}-intake")
        go_to(case)
    open_case(case)
    st.rerun()
