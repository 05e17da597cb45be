from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import streamlit as st
from components import intake, keeping, models
from components.case import find_evidence
from components.case.downloads import downloads
from components.case.review import review_form
from components.claim import (
    bearings,
    claim_markup,
    claim_verdict,
    findings,
    passages,
    separate_claims,
)
from components.claim.articles import article_uploader
from components.claim.claim_form import claim_form
from components.frame import guarded, plain, progress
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
        with st.container(key="claim-wording", gap="xsmall"):
            claim_form(opened)
            with st.container(horizontal=True, vertical_alignment="center"):
                if not view.checking:
                    check = partial(setattr, view, "checking", True)
                    st.button("Check the claim", on_click=check, type="primary")
                separate_claims.split_button(opened)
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
                    "Shade where GET looked",
                    value=True,
                    key="shading",
                    persist_state="session",
                    help=findings.ATTENTION_LEGEND,
                )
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
    return Places(verdict, claims, cards, word_graph, place, shading)


def check(opened: OpenCase, predictor: "Predictor", places: Places) -> None:
    claim = as_read(opened.claim, corrected=False)
    in_use = findings.passages_in_use(claim)
    slots = {index: places.cards[index].bearing.empty() for index in in_use}
    with progress("Reading the evidence") as shown:
        for done, finding in enumerate(bearings.readings(opened, predictor), 1):
            with slots[finding.index]:
                bearings.show_bearing(opened, finding)
            shown(done, len(in_use))
        prediction = claim_verdict.predicted(opened, predictor, claim)
    claim_verdict.evidence_verdict(opened, prediction, predictor)
    for finding in prediction.passages or ():
        card = places.cards[finding.index]
        with slots[finding.index]:
            bearings.show_bearing(opened, finding)
        with card.bearing:
            bearings.bearing_controls(opened, finding, card)
    for number, verdict in separate_claims.show_verdicts(opened, predictor, places.claims).items():
        st.markdown(f"Claim {number}: **{plain(verdict.headline)}**")


def show_texts(opened: OpenCase, predictor: "Predictor | None", places: Places) -> None:
    claim, excerpts = as_read(opened.claim, corrected=False), []
    if predictor and places.shading:
        key = ("attention", predictor, digest_of(claim))
        excerpts = opened.remembered(key, lambda: findings.attention_on(claim, predictor))
    for index, (piece, card) in enumerate(zip(claim.evidence, places.cards, strict=False)):
        with card.text:
            if any(excerpt.passage == index for excerpt in excerpts):
                findings.attention(claim, excerpts, index)
            elif piece.text.strip() and not card.editing:
                claim_markup.show("passage_text", piece.text)
    if excerpts:
        with places.word_graph:
            graph = st.expander("GET's word graph", key="word-graph", on_change="rerun")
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
places = form(opened)
predictor = None
with places.verdict, guarded():
    if not view.checking:
        st.markdown("Write a claim, add evidence about it, and press **Check the claim**.")
    elif missing:
        st.warning(missing)
    else:
        chosen = models.chosen("claim")
        check(opened, chosen, places)
        predictor = chosen
with guarded():
    show_texts(opened, predictor, places)
with places.downloads:
    downloads(opened, predictor)
