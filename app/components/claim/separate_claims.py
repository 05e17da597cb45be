"""A post of several sentences, as claims to tick, reword and split. Each has its own verdict."""

from functools import partial
from typing import TYPE_CHECKING, Any

import streamlit as st
from state.open_items import OpenCase
from streamlit.delta_generator import DeltaGenerator

from components.claim import claim_markup
from components.claim.claim_verdict import predicted
from components.fields import field
from components.navigation import go_to
from rumorcore.core import Prediction, limits
from rumorcore.core.review import SeparateClaim
from rumorcore.core.text.claims import offered_claims
from rumorcore.core.text.sentences import sentences_of
from rumorcore.exports.viz.palette import BEARING_STYLES, styles_of

if TYPE_CHECKING:
    from rumorcore.verify.predictor import Predictor


def claims_of(opened: OpenCase) -> list[SeparateClaim]:
    """As the reviewer left them or, until then, the sentences. One sentence is not several."""
    if opened.review.claims:
        return opened.review.claims
    text = opened.claim.claim
    return opened.remembered(("claims", text), partial(offered_claims, text))


def claim_rows(opened: OpenCase) -> list[DeltaGenerator]:
    """Returns the place for each claim's verdict."""
    claims = claims_of(opened)
    if not claims:
        return []
    st.subheader("Its claims, one by one", anchor=False)
    with st.container(border=True, key="separate-claims"):
        st.caption("Each ticked claim is checked on the same evidence. Word it to stand alone.")
        places = [_row(opened, at, claim) for at, claim in enumerate(claims)]
        if opened.review.claims:
            reset = partial(opened.edit_review, claims=[])
            st.button("Start again from the whole claim", on_click=reset, type="tertiary")
    return places


def split_button(opened: OpenCase) -> None:
    """For one sentence that makes two claims."""
    if (text := opened.claim.claim).strip() and not claims_of(opened):
        split = partial(opened.edit_review, claims=[SeparateClaim(text=text)] * 2)
        st.button(
            "Split it into claims", on_click=split, type="tertiary", icon=":material/call_split:"
        )


def show_verdicts(
    opened: OpenCase, predictor: "Predictor", places: list[DeltaGenerator]
) -> dict[int, Prediction]:
    """By each claim's number."""
    verdicts = {}
    for number, (claim, place) in enumerate(zip(claims_of(opened), places, strict=True), 1):
        if claim.enabled and claim.text.strip():
            verdicts[number] = predicted(opened, predictor, opened.claim.separate(claim.text))
            with place:
                _verdict(verdicts[number])
    return verdicts


def _verdict(prediction: Prediction) -> None:
    wanted = {"true": "supports", "false": "refutes"}.get(prediction.label)
    deciding = [found for found in prediction.passages or () if found.bearing == wanted]
    best = max(deciding, key=lambda found: found.probabilities[found.bearing], default=None)
    style = styles_of(prediction.probabilities)[prediction.label]
    if prediction.abstains:
        best, style = None, BEARING_STYLES["neither"]
    notes = [f"By passage {best.index + 1}."] if best else []
    notes += [notice.message for notice in prediction.warnings]
    sentence = best and best.sentence
    claim_markup.show("bearing", prediction.headline, style, " ".join(notes), sentence, False)


def _row(opened: OpenCase, at: int, claim: SeparateClaim) -> DeltaGenerator:
    key, name = f"{opened.key}-{at}", f"Claim {at + 1}"
    hidden = {"label_visibility": "collapsed"}
    with st.container(gap="xxsmall"):
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            tick, reword = (partial(_change, opened, at, name) for name in ("enabled", "text"))
            field(st.checkbox, name, f"ticked-{key}", claim.enabled, tick)
            field(st.text_input, f"{name}'s words", f"words-{key}", claim.text, reword, **hidden)
            st.button(
                "Split",
                key=f"split-{key}",
                on_click=partial(_split, opened, at),
                type="tertiary",
                help="Makes a claim of each sentence or, of one sentence, two copies to cut down.",
            )
            if st.button(
                "Open",
                key=f"open-{key}",
                type="tertiary",
                disabled=not claim.text.strip(),
                help="Opens it as a case of its own, with this evidence, to correct and rate.",
            ):
                go_to(opened.claim.separate(claim.text), resume=True)
        return st.container()


def _change(opened: OpenCase, at: int, name: str, value: Any) -> None:
    claims = list(claims_of(opened))
    if at < len(claims):
        claims[at] = SeparateClaim(**dict(claims[at]) | {name: value})
        limits.CLAIM_CHARACTERS.check(len(claims[at].text))
        opened.edit_review(claims=claims)


def _split(opened: OpenCase, at: int) -> None:
    claims = list(claims_of(opened))
    for claim in claims[at : at + 1]:
        sentences = sentences_of(claim.text)
        parts = sentences if len(sentences) > 1 else [claim.text] * 2
        claims[at : at + 1] = [SeparateClaim(text=text) for text in parts]
        opened.edit_review(claims=claims)
