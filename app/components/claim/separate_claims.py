"""A post of several sentences, as claims to tick, reword and split. Each has its own verdict."""

from functools import partial
from typing import TYPE_CHECKING, Any

import streamlit as st
from state.claim_view import ClaimView, as_read
from state.open_items import OpenCase
from state.settings import current_settings
from streamlit.delta_generator import DeltaGenerator

from components import models
from components.claim import claim_markup
from components.claim.bearings import Focus
from components.claim.claim_verdict import predicted
from components.fields import field
from components.frame import guarded, plain
from components.navigation import go_to
from rumorcore.core import Prediction
from rumorcore.core.review import SeparateClaim
from rumorcore.core.text.sentences import sentences_of
from rumorcore.core.text.wording import shortened
from rumorcore.exports.viz.palette import BEARING_STYLES, Style, styles_of
from rumorcore.web import addresses

if TYPE_CHECKING:
    from rumorcore.verify.predictor import Predictor


def focus_choice(opened: OpenCase) -> Focus | None:
    """The claim whose bearings the passages show. None if a post's claims are all unticked."""
    whole, view = opened.claim, opened.view(ClaimView)
    if not opened.claims:
        return Focus(whole)
    names = {own.text: f"Claim {number}" for number, own in _ticked(opened)}
    if opened.review.bearings:  # they decide no verdict now, but can still be seen and undone
        names[""] = "The whole post"
    if not names:
        return None
    shown = view.focus if view.focus in names else next(iter(names))
    if len(names) > 1:
        wordings = {name: wording for wording, name in names.items()}
        field(
            st.segmented_control,
            "Show how each passage bears on",
            f"focus-{opened.key}",
            names[shown or ""],
            lambda name: setattr(view, "focus", wordings.get(name)),
            options=list(wordings),
            required=True,
        )
    st.text(f"“{shortened(shown or whole.claim, 200)}”", width="stretch")
    return Focus(whole.separate(shown), separate=True) if shown else Focus(whole)


def _ticked(opened: OpenCase) -> list[tuple[int, SeparateClaim]]:
    numbered = enumerate(opened.claims, 1)
    return [(number, own) for number, own in numbered if own.enabled and own.text.strip()]


def claim_rows(opened: OpenCase) -> list[DeltaGenerator]:
    """Returns the place for each claim's verdict."""
    claims = opened.claims
    if not claims:
        return []
    st.subheader("Its claims, one by one", anchor=False)
    with st.container(border=True, key="separate-claims"):
        st.caption("Each ticked claim is checked on the same evidence. Word it to stand alone.")
        places = [_row(opened, at, claim) for at, claim in enumerate(claims)]
        if opened.review.claims:
            reset = partial(opened.split, [])
            st.button("Start again from the whole claim", on_click=reset, type="tertiary")
    return places


def split_button(opened: OpenCase) -> None:
    """For one sentence that makes two claims."""
    if (text := opened.claim.claim).strip() and not opened.claims:
        split = partial(opened.split, [SeparateClaim(text=text)] * 2)
        st.button(
            "Split it into claims", on_click=split, type="tertiary", icon=":material/call_split:"
        )


def language_model(opened: OpenCase) -> None:
    """Says what is sent where, and offers the model's rewording for the user to accept."""
    settings = current_settings()
    if not settings.reader:
        return
    st.caption(
        "Checking sends the claim and its passages to the language model "
        f"{plain(settings.reader_model or '')} at {plain(addresses.parse(settings.reader).host)}."
    )
    text, view = opened.claim.claim, opened.view(ClaimView)
    if st.button("Suggest claims that stand alone", type="tertiary", disabled=not text.strip()):
        from rumorcore.service.readers import reword

        with guarded(), st.spinner("Asking the language model…"):
            view.suggested[text] = reword(models.predictor(), text)
    if claims := view.suggested.get(text):

        def accept() -> None:
            if view.suggested.pop(opened.claim.claim, None):
                opened.split(claims)

        with st.container(border=True, gap="xxsmall"):
            for claim in claims:
                st.text(f"• {claim.text}")
            with st.container(horizontal=True):
                st.button("Check these instead", on_click=accept)
                st.button("Discard", on_click=view.suggested.clear, type="tertiary")


def show_verdicts(opened: OpenCase, predictor: "Predictor", places: list[DeltaGenerator]) -> None:
    """Each claim's verdict as it comes: in brief here, and in full in the claim's place."""
    st.html('<div class="rc-kicker">What the evidence says, claim by claim</div>')
    for number, claim in _ticked(opened):
        prediction = predicted(opened, predictor, as_read(opened.claim.separate(claim.text)))
        claim_markup.show("one_of_several", number, claim.text, prediction, _style(prediction))
        with places[number - 1]:
            _verdict(prediction)
    if _ticked(opened)[1:]:
        st.caption("A post that makes several claims gets no single verdict.")


def _style(prediction: Prediction) -> Style:
    if prediction.abstains:
        return BEARING_STYLES["neither"]
    return styles_of(prediction.probabilities)[prediction.label]


def _verdict(prediction: Prediction) -> None:
    wanted = {"true": "supports", "false": "refutes"}.get(prediction.label)
    deciding = [found for found in prediction.passages or () if found.bearing == wanted]
    best = max(deciding, key=lambda found: found.probabilities[found.bearing], default=None)
    best, style = None if prediction.abstains else best, _style(prediction)
    notes = [f"By passage {best.index + 1}."] if best else []
    notes += [prediction.record, *(notice.message for notice in prediction.warnings)]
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
                help="Opens it as a case of its own, with this evidence, to rate.",
            ):
                go_to(opened.claim.separate(claim.text))
        return st.container()


def _change(opened: OpenCase, at: int, name: str, value: Any) -> None:
    claims = list(opened.claims)
    if at < len(claims):
        claims[at] = SeparateClaim(**dict(claims[at]) | {name: value})
        opened.split(claims)


def _split(opened: OpenCase, at: int) -> None:
    claims = list(opened.claims)
    for claim in claims[at : at + 1]:
        sentences = sentences_of(claim.text)
        parts = sentences if len(sentences) > 1 else [claim.text] * 2
        claims[at : at + 1] = [SeparateClaim(text=text) for text in parts]
        opened.split(claims)
