"""What the models made of each passage."""

from typing import TYPE_CHECKING

import streamlit as st

from components.graph import draw
from rumorcore.core import Claim, Prediction
from rumorcore.exports.viz.markup import attention_html, part
from rumorcore.exports.viz.networks import word_graph

if TYPE_CHECKING:
    from rumorcore.verify.claims.attention import ExcerptAttention
    from rumorcore.verify.predictor import Predictor

ATTENTION_LEGEND = (
    "The shading shows which words a second model, GET, paid attention to. That is not what "
    "decided the verdict. Words that it discarded as redundant are underlined with dots."
)


def attention_on(claim: Claim, predictor: "Predictor") -> list["ExcerptAttention"]:
    names = predictor.models_for("claim")
    return predictor.attention(claim, next(n for n in names if predictor.member(n).network.shows))


def bearing(claim: Claim, prediction: Prediction, index: int) -> None:
    found = [own for own in prediction.passages or () if own.index == index]
    st.html(
        part("finding", found[0], claim.evidence[index]) if found else f"<b>Passage {index + 1}</b>"
    )


def attention(claim: Claim, excerpts: list["ExcerptAttention"], index: int) -> None:
    if own := [excerpt for excerpt in excerpts if excerpt.passage == index]:
        st.html(attention_html(claim.evidence[index].text, own))
        st.caption(f"{sum(excerpt.weight for excerpt in own):.0%} of the shading model's attention")
    else:
        st.caption("The shading model did not read this passage: others were closer to the claim.")


def passages_in_use(claim: Claim) -> list[int]:
    return [index for index, piece in enumerate(claim.evidence) if piece.in_use]


def word_graph_of(excerpts: list["ExcerptAttention"], key: str) -> None:
    worded = [excerpt for excerpt in excerpts if excerpt.words]
    if not worded:
        return
    at = st.selectbox(
        "Word graph of",
        range(len(worded)),
        format_func=lambda at: (
            f"Passage {worded[at].passage + 1}: "
            + " ".join(word.form for word in worded[at].words[:8])
        ),
    )
    draw(word_graph(worded[at]), f"words-{key}-{at}", height=380)
