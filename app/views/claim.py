from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import streamlit as st
from components import intake, keeping, models
from components.case import find_evidence
from components.case.downloads import downloads
from components.case.lapsed import lapsed_notice
from components.case.review import review_form
from components.claim import (
    bearings,
    claim_verdict,
    findings,
    passages,
    pictures,
    separate_claims,
)
from components.claim.articles import arrival_notes, article_uploader
from components.claim.claim_form import claim_form
from components.frame import guarded, progress
from components.intake import opening
from components.navigation import go_to
from state import cases
from state.claim_view import ClaimView, as_read, digest_of
from state.open_items import OpenCase
from streamlit.delta_generator import DeltaGenerator

from rumorcore.core.errors import InputError

if TYPE_CHECKING:
    from rumorcore.verify.predictor import Predictor


@dataclass
class Places:
    """The whole form is drawn first, so that it can be used while the models fill these."""

    verdict: DeltaGenerator
    claims: list[DeltaGenerator]
    cards: list[passages.Card]
    word_graph: DeltaGenerator
    downloads: DeltaGenerator
    shading: bool
    focus: bearings.Focus | None


def unfinished(opened: OpenCase) -> str | None:
    try:
        opened.claim.check_complete()
    except InputError as error:
        return str(error)
    return None


def heading(opened: OpenCase) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="page-heading"):
        st.title("Check a claim", anchor=False, width="stretch")
        if opened.case.kind == "cascade":
            if st.button("Back to its thread", icon=":material/arrow_back:"):
                go_to(opened)
        elif not opened.view(ClaimView).checking:
            with st.container(width="content"):
                opening.take("claim", intake.example("claim"))
        blank = not (opened.on_desk or opened.problem)
        st.button("New claim", on_click=_start_claim, icon=":material/add:", disabled=blank)


def _start_claim() -> None:
    cases.new_claim()


def form(opened: OpenCase) -> Places:
    view = opened.view(ClaimView)
    with st.container(key="claim-page"):
        verdict = st.container(key="claim-verdict", border=True, gap="xsmall")
        with verdict:
            claim_verdict.rating(opened)
            with st.container():
                lapsed_notice(opened)
                pictures.seen_before(opened)
        with st.container(key="claim-wording", gap="xsmall"):
            with pictures.beside(opened, opened.case.pictures, "claim"):
                claim_form(opened)
            with st.container(horizontal=True, vertical_alignment="center"):
                if not view.checking:
                    check = partial(setattr, view, "checking", True)
                    st.button("Check the claim", on_click=check, type="primary")
                separate_claims.split_button(opened)
            with st.container(gap="xxsmall"):
                separate_claims.language_model(opened)
            if find_evidence.find_button(opened):
                view.show_found(opened.case)
                st.rerun()
        with st.container(key="claim-evidence"):
            with st.container():
                claims = separate_claims.claim_rows(opened)
                find_evidence.checked_before(opened)
            with st.container(horizontal=True, vertical_alignment="center"):
                st.subheader("Evidence", anchor=False, width="stretch")
                passages.undo_button(opened)
                shading = st.toggle(
                    "Shade where a second model looked",
                    value=True,
                    key="shading",
                    persist_state="session",
                    help=findings.ATTENTION_LEGEND,
                )
            with st.container(gap="xxsmall"):
                focus = separate_claims.focus_choice(opened)
            with st.container():
                cards = passages.passage_cards(opened)
            passages.add_passage_button(opened)
            with st.container():
                article_uploader(opened)
            word_graph = st.container()
        with st.container(key="claim-finding"):
            st.subheader("Your finding", anchor=False)
            with st.container():
                review_form(opened)
            st.subheader("Take it away", anchor=False)
            place = st.container()
            st.caption(keeping.where_kept())
    return Places(verdict, claims, cards, word_graph, place, shading, focus)


def check(opened: OpenCase, predictor: "Predictor", places: Places, focus: bearings.Focus) -> None:
    claim = as_read(focus.claim, corrected=False)
    slots = {
        index: places.cards[index].bearing.empty() for index in findings.passages_in_use(claim)
    }
    with progress("Reading the evidence (a first run downloads the model)") as shown:
        for done, finding in enumerate(bearings.readings(opened, focus, predictor), 1):
            with slots[finding.index]:
                bearings.show_bearing(focus, finding)
            shown(done, len(slots))
        prediction = claim_verdict.predicted(opened, predictor, claim)
    for finding in prediction.passages or ():
        with slots[finding.index]:
            bearings.show_bearing(focus, finding)
        with places.cards[finding.index].bearing:
            bearings.bearing_controls(opened, focus, finding)
    if opened.claims:
        separate_claims.show_verdicts(opened, predictor, places.claims)
    else:
        claim_verdict.evidence_verdict(opened, prediction, predictor)


def shade(opened: OpenCase, predictor: "Predictor", places: Places, focus: bearings.Focus) -> None:
    claim = as_read(focus.claim, corrected=False)
    key = ("attention", predictor, digest_of(claim))
    excerpts = opened.remembered(key, lambda: findings.attention_on(claim, predictor))
    for index in {excerpt.passage for excerpt in excerpts}:
        with places.cards[index].text.container(gap="xxsmall"):
            findings.attention(claim, excerpts, index)
    if excerpts:
        with places.word_graph:
            graph = st.expander("Those words as a graph", key="word-graph", on_change="rerun")
            if graph.open:
                with graph:
                    findings.word_graph_of(excerpts, opened.key)


opened = cases.current_case("claim") or cases.new_claim()
view, missing = opened.view(ClaimView), unfinished(opened)
if view.checking is None:
    view.checking = not missing
heading(opened)
with st.container(key="claim-intake"):
    opening.follow_up("claim")
    arrival_notes(opened)
places = form(opened)
predictor = None
with places.verdict, guarded():
    if not view.checking:
        st.markdown("Write a claim, add evidence about it, and press **Check the claim**.")
    elif missing:
        st.warning(missing)
    elif places.focus is None:
        st.warning("Tick a claim to check it.")
    else:
        chosen = models.chosen("claim")
        check(opened, chosen, places, places.focus)
        predictor = chosen
if predictor and places.focus and places.shading:
    with guarded():
        shade(opened, predictor, places, places.focus)
with places.downloads:
    downloads(opened, predictor)
