"""What a visitor takes away. Each file is made only when its button is clicked."""

from functools import partial
from typing import TYPE_CHECKING

import streamlit as st

import rumorcore
from rumorcore.schema import Cascade, Case, Prediction

if TYPE_CHECKING:
    from rumorcore.predictor import Predictor

# A rerun would withdraw the other buttons' files just as one of them is pressed.
download = partial(st.download_button, on_click="ignore")


@st.dialog("Your report")
def _offer_report(case: Case, predictor: "Predictor", conclusion: str, pseudonyms: bool) -> None:
    """A second step, because a download pressed straight after typing would lack those words."""
    with st.spinner("Making it…"):
        page = rumorcore.report(case, predictor, conclusion=conclusion, pseudonyms=pseudonyms)
    download("Download the report", page, "report.html", "text/html", type="primary")


def take_away(case: Case, predictor: "Predictor", prediction: Prediction, key: str) -> None:
    conclusion = st.text_area(
        "Your conclusion, which opens the report", key=f"conclusion-{key}", persist_state="session"
    )
    pseudonyms = st.toggle(
        "Replace account names with pseudonyms in the report and the graphs",
        key=f"pseudonyms-{key}",
        persist_state="session",
    )
    with st.container(horizontal=True):
        if st.button("Make the report", type="primary"):
            _offer_report(case, predictor, conclusion, pseudonyms)
        download("Download the case", case.to_json, "case.json", "application/json")
        if isinstance(case, Cascade):
            for graph, title in (("posts", "Reply tree"), ("users", "User graph")):
                download(
                    f"{title} as GraphML",
                    partial(
                        rumorcore.graphml, case, prediction, graph=graph, pseudonyms=pseudonyms
                    ),
                    f"{graph}.graphml",
                    "application/xml",
                )
    st.caption(
        "The report opens offline and prints. The case opens here again whole, real names too."
    )
