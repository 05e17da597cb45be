"""What a visitor takes away from a case. Each file is made when its button is clicked."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Any

import streamlit as st
from state.open_items import OpenCase

from components import models
from components.download_button import download_button
from components.fields import field
from components.pseudonyms import SWITCH, masked_details
from rumorcore.core import Case, Prediction
from rumorcore.exports.claim_review import advice_on
from rumorcore.exports.pseudonyms import Pseudonyms

if TYPE_CHECKING:
    from rumorcore.verify.predictor import Predictor

_GRAPH_TITLES = {"posts": "Reply tree", "users": "User graph"}


def downloads(
    opened: OpenCase, predictor: "Predictor | None" = None, prediction: Prediction | None = None
) -> None:
    """With no predictor, as for an unfinished case, only a review makes a report."""
    case, reviewed = opened.case, opened.review.has_finding
    with st.container():
        appendix = reviewed and st.toggle(
            "Add the working appendix to the report",
            key=f"appendix-{opened.key}",
            persist_state="session",
            help="The models' reading, every post and the evidence in full. Without it, the report "
            "holds your finding and its sources, fit to publish.",
        )
        pseudonyms = _pseudonyms(opened)

    def export(name: str, *arguments: Any, **options: Any) -> Callable[[], str]:
        # The service loads torch, which an unfinished case's page need not wait for.
        return lambda: getattr(import_module("rumorcore.service.exports"), name)(
            case, *arguments, pseudonyms=pseudonyms, **options
        )

    with st.container(horizontal=True):
        if predictor or reviewed:
            download_button(
                "Download the report",
                lambda: export("report", _reading(case, predictor), appendix=appendix)(),
                "report.html",
                type="primary",
            )
        download_button("Download the case", export("case_file"), "case.json")
        if case.kind == "cascade" and prediction and prediction.kind == "cascade":
            for graph, title in _GRAPH_TITLES.items():
                make = export("graphml", prediction, graph=graph)
                download_button(f"{title} as GraphML", make, f"{graph}.graphml")
    whole = "as a copy under pseudonyms, which is no backup" if pseudonyms else "whole"
    st.caption(f"The report opens offline and prints. The case opens here again {whole}.")
    if reviewed:
        place = st.expander("Summary to copy", key=f"summary-{opened.key}", on_change="rerun")
        if place.open:
            place.code(export("summary")(), language=None, wrap_lines=True)
    if opened.review.rating:
        _markup(opened, export("claim_review"))


def _pseudonyms(opened: OpenCase) -> bool:
    if wanted := st.toggle(SWITCH, key=f"pseudonyms-{opened.key}", persist_state="session"):
        case = opened.case
        masked_details(
            opened.remembered(("masked", hash(case.to_json())), lambda: Pseudonyms([case]).details),
            opened.key,
            lambda words, masked: opened.edit_review(names=opened.review.names | {words: masked}),
        )
    return wanted


def _reading(case: Case, predictor: "Predictor | None") -> "Predictor":
    """The page's models, and the default ones for a thread on the page of its claim."""
    predictor = predictor or models.predictor()
    if predictor.models_for(case.kind):
        return predictor
    return models.predictor(*models.predictor().models_for(case.kind), *predictor.models)


def _markup(opened: OpenCase, make: Callable[[], str]) -> None:
    def save(name: str, value: str) -> None:
        opened.edit_review(**{name: value})

    with st.expander("ClaimReview markup", key=f"markup-{opened.key}"):
        st.caption("For the page of your check, in a script of the type application/ld+json.")
        labels = {"url": "The address of your published check", "organisation": "Your organisation"}
        for name, label in labels.items():
            value = getattr(opened.review, name) or ""
            field(st.text_input, label, f"{name}-{opened.key}", value, partial(save, name))
        with st.container():
            for advice in advice_on(opened.case):
                st.warning(advice)
        download_button("Download ClaimReview", make, "claim-review.json")
