"""What a visitor takes away from a case. Each file is made when its button is clicked."""

from functools import partial
from typing import TYPE_CHECKING

import streamlit as st
from state.open_items import OpenCase

import rumorcore
from components.download_button import download_button
from rumorcore.schema import Prediction

if TYPE_CHECKING:
    from rumorcore.predictor import Predictor


def downloads(
    opened: OpenCase, predictor: "Predictor | None" = None, prediction: Prediction | None = None
) -> None:
    """With no predictor, as for an unfinished case, there is no report."""
    case = opened.case
    pseudonyms = st.toggle(
        "Replace account names with pseudonyms in the report and the graphs",
        key=f"pseudonyms-{opened.key}",
        persist_state="session",
    )
    with st.container(horizontal=True):
        if predictor:
            conclusion = opened.review.conclusion
            download_button(
                "Download the report",
                lambda: rumorcore.report(
                    case, predictor, conclusion=conclusion, pseudonyms=pseudonyms
                ),
                "report.html",
                type="primary",
            )
        download_button("Download the case", case.to_json, "case.json")
        if case.kind == "cascade" and prediction and prediction.kind == "cascade":
            for graph, title in (("posts", "Reply tree"), ("users", "User graph")):
                make = partial(
                    rumorcore.graphml, case, prediction, graph=graph, pseudonyms=pseudonyms
                )
                download_button(f"{title} as GraphML", make, f"{graph}.graphml")
    st.caption(
        "The report opens offline and prints. The case opens here again whole, real names too."
    )
