"""One claim under each model, with a row for each passage."""

from functools import partial

import streamlit as st
from state.claim_view import as_read, digest_of
from state.open_items import OpenCase

from components import models
from components.claim import findings
from components.claim.claim_verdict import predicted
from components.compare.verdicts import heading, model_header
from components.thread.markup import thread_part
from rumorcore.verify.messages import claims_to_check


def compare_claim(opened: OpenCase) -> None:
    """The models' own readings, without the reviewer's corrections."""
    claims = {own.claim: own for own in claims_to_check(opened.case) or [opened.claim]}
    wording = st.selectbox("Claim", claims) if len(claims) > 1 else next(iter(claims))
    claim, predictor = as_read(claims[wording], corrected=False), models.every_model()
    with st.spinner("Reading the evidence…"):
        each = predicted(opened, predictor, claim)
        together = predicted(opened, models.predictor(), claim)
        alone = {name: predicted(opened, models.predictor(name), claim) for name in each.models}
        excerpts = {
            name: opened.remembered(
                ("attention", name, digest_of(claim)), partial(predictor.attention, claim, name)
            )
            for name, prediction in alone.items()
            if not prediction.passages
        }
    words, answer = st.columns([4, 7])
    words.html(thread_part("claim", claim.claim))
    with answer.container(gap="xsmall"):
        heading(together, each, predictor)

    for column, name in zip(st.columns(len(alone)), alone, strict=True):
        with column:
            model_header(predictor, each, name)
    for index in findings.passages_in_use(claim):
        row = st.container(border=True, key=f"compared-passage-{index}").columns(len(alone))
        for column, name in zip(row, alone, strict=True):
            with column:
                if name in excerpts:
                    findings.attention(claim, excerpts[name], index)
                else:
                    findings.bearing(claim, alone[name], index)
    if excerpts:
        st.caption(findings.ATTENTION_LEGEND)
