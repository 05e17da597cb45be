"""What a visitor takes away from a case. Each file is made when its button is clicked."""

from functools import partial
from typing import TYPE_CHECKING

import streamlit as st
from state.open_items import OpenCase

import rumorcore
from components import models
from components.case.pseudonyms import pseudonyms_choice
from components.download_button import download_button
from components.fields import field
from rumorcore.core import Case, Prediction
from rumorcore.exports.pseudonyms import Pseudonyms

if TYPE_CHECKING:
    from rumorcore.exports.graphml import Graph
    from rumorcore.verify.predictor import Predictor

_GRAPH_TITLES: "dict[Graph, str]" = {"posts": "Reply tree", "users": "User graph"}


def downloads(
    opened: OpenCase, predictor: "Predictor | None" = None, prediction: Prediction | None = None
) -> None:
    """With no predictor, as for an unfinished case, only a review makes a report."""
    case, reviewed = opened.case, opened.review.has_finding
    with st.container():
        pseudonyms = pseudonyms_choice(opened)
    with st.container(horizontal=True):
        if predictor or reviewed:
            make = partial(_report, case, predictor, pseudonyms)
            download_button("Download the report", make, "report.html", type="primary")
        download_button("Download the case", case.to_json, "case.json")
        if case.kind == "cascade" and prediction and prediction.kind == "cascade":
            for graph, title in _GRAPH_TITLES.items():
                make = partial(
                    rumorcore.graphml, case, prediction, graph=graph, pseudonyms=pseudonyms
                )
                download_button(f"{title} as GraphML", make, f"{graph}.graphml")
    st.caption(
        "The report opens offline and prints. The case opens here again whole, real names too."
    )
    if reviewed:
        _summary(opened, pseudonyms)
    if opened.review.rating:
        _markup(opened, pseudonyms)


def _report(case: Case, predictor: "Predictor | None", pseudonyms: bool) -> str:
    predictor = predictor or models.predictor()
    if not predictor.models_for(case.kind):  # a thread, on the page of its claim
        predictor = models.predictor(*models.predictor().models_for(case.kind), *predictor.models)
    return rumorcore.report(case, predictor, pseudonyms=pseudonyms)


def _summary(opened: OpenCase, pseudonyms: bool) -> None:
    place = st.expander("Summary to copy", key=f"summary-{opened.key}", on_change="rerun")
    if place.open:
        from rumorcore.exports.finding import finding_of, summary_of

        shown = Pseudonyms(opened.case if pseudonyms else None).case(opened.case)
        place.code(summary_of(finding_of(shown)), language=None, wrap_lines=True)


def _markup(opened: OpenCase, pseudonyms: bool) -> None:
    from rumorcore.exports.claim_review import claim_review

    with st.expander("Markup for search engines", key=f"markup-{opened.key}"):
        field(
            st.text_input,
            "The address of your published check",
            f"published-{opened.key}",
            opened.review.url or "",
            lambda url: opened.edit_review(url=url),
            placeholder="https://",
            help="Search engines need it. Put the file's text in a script of the type "
            "application/ld+json on that page.",
        )
        make = partial(claim_review, opened.case, pseudonyms=pseudonyms)
        download_button("Download ClaimReview", make, "claim-review.json")
