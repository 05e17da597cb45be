"""The answer on a claim: the reviewer's rating, then what the evidence says."""

from typing import TYPE_CHECKING

import streamlit as st
from state.claim_view import ClaimView, as_read, digest_of
from state.open_items import OpenCase

from components import verdict
from components.case.review import RATING_STYLES, RATING_WORDS
from components.claim import claim_markup
from components.frame import plain
from components.scores import model_title
from rumorcore.core import Claim, Prediction
from rumorcore.exports.viz.markup import part

if TYPE_CHECKING:
    from rumorcore.verify.predictor import Predictor


def predicted(opened: OpenCase, predictor: "Predictor", claim: Claim) -> Prediction:
    key = ("claim", predictor, digest_of(claim))
    return opened.remembered(key, lambda: predictor.predict(claim, split=False))


def rating(opened: OpenCase) -> None:
    review = opened.review
    if opened.claim.claim.strip():
        claim_markup.show("claim_on_a_phone", opened.claim.claim)
    if review.rating:
        claim_markup.show(
            "rating", review, RATING_WORDS[review.rating], RATING_STYLES[review.rating]
        )


def evidence_verdict(opened: OpenCase, uncorrected: Prediction, predictor: "Predictor") -> None:
    view = opened.view(ClaimView)
    prediction = predicted(opened, predictor, as_read(opened.claim))
    view.note(prediction)
    corrections = ", with your corrections" if prediction.corrected else ""
    st.html(f'<div class="rc-kicker">What the evidence says{corrections}</div>')
    verdict.headline(prediction)
    verdict.warnings(prediction)
    if not prediction.corrected:
        st.html(part("bars", prediction.probabilities))
    if view.earlier and view.earlier.headline != prediction.headline:
        st.caption(f"Before your last change: {plain(view.earlier.headline)}")
    title = "The model's own reading" if prediction.corrected else "Each model alone"
    with st.expander(title, type="compact"):
        if prediction.corrected:
            verdict.headline(uncorrected)
            st.html(part("bars", uncorrected.probabilities))
        for name, alone in uncorrected.models.items():
            chance = alone.probabilities[alone.label]
            st.text(f"{model_title(predictor, name)}: {alone.label}, {chance:.0%}")
