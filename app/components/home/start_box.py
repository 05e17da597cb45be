"""One box for whatever has arrived: a claim, a link, a thread, a picture, a recording, a file."""

from pathlib import Path

import streamlit as st
from state import cases
from state.settings import current_settings
from state.visitors import current_desk

from components import intake
from components.claim.articles import Arrived
from components.frame import guarded, progress, show_error
from components.intake import Intake, opening
from components.navigation import go_to
from rumorcore import examples
from rumorcore.core.errors import RumorcoreError
from rumorcore.ingest import Upload
from rumorcore.service import arrivals
from rumorcore.service.files import read

_JS = Path(__file__).with_suffix(".js").read_text("utf-8")
_EXAMPLES = {"bridge-claim": "A claim with evidence", "bridge": "A thread with replies"}


def start_box() -> None:
    state = st.session_state
    with st.container(border=True, key="start-box", gap="xsmall"):
        link = " a link," if current_settings().fetch else ""
        text = st.text_area(
            f"Paste a claim, a screenshot,{link} or a thread with its replies indented",
            key=f"start-text-{state.get('start-turn', 0)}",
            persist_state="session",
            placeholder="The harbour bridge has collapsed",
            height=100,
        )
        pressed = st.button("Start", type="primary", icon=":material/arrow_forward:")
        # Kept until their page shows, since the browser can start this run again at any point.
        waiting: list[Upload] = state.setdefault("start-uploads", [])
        waiting += intake.dropped(
            "Or drop a picture, a voice note, an email, an article, a table or an export",
            "start-files",
            "Pictures and recordings are read where the app runs, and sent nowhere else. "
            "Type a picture's caption first, and the two are checked together.",
        )
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption("Or try an invented example:", width="content")
            tried = [name for name, title in _EXAMPLES.items() if st.button(title, type="tertiary")]
            st.components.v2.component("start_box", js=_JS)(key="start-box-script", width="content")
        with guarded():
            if tried:
                go_to(read(examples.path_of(tried[0]))[0])
            elif waiting or (pressed and text.strip()):
                try:
                    _open(text, list(waiting))
                except Exception:  # not Streamlit's way of leaving a run, which is no Exception
                    waiting.clear()
                    raise
                waiting.clear()
            elif pressed:
                st.info("Paste something into the box first, or drop a file.")


def _open(text: str, uploads: list[Upload]) -> None:
    """What holds no case and asks no question is refused here, and the box keeps its text."""
    state = st.session_state
    with progress("Reading (a first recording downloads the model)") as shown:
        try:
            found = arrivals.take(text, uploads, current_settings(), shown)
        except RumorcoreError as error:
            found = arrivals.Arrival(None, [error])
        if isinstance(found, Intake):
            if found.cases or found.questions or found.tables:
                state["start-turn"] = state.get("start-turn", 0) + (not uploads)
                opening.take("cascade", found)
            intake.review(found)
        elif found.case:
            state["start-turn"] = state.get("start-turn", 0) + 1
            earlier = arrivals.cases_picturing(found.case, current_desk())
            opened = cases.open_case(found.case)
            again = ["This picture was seen before, in this case."] * (opened.key in earlier)
            opened.view(Arrived).on_top = [*found.errors, *(again or found.notes)]
            go_to(opened)
        else:
            for failure in found.errors:
                show_error(failure)
