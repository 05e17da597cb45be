"""Judgements whose wording, passage or post has changed, to restore or discard."""

from collections import defaultdict
from functools import partial

import streamlit as st
from state.open_items import OpenCase

from components.claim import claim_markup
from components.frame import guarded
from rumorcore.core.identity import digest
from rumorcore.core.judgements import Material
from rumorcore.core.review import Judgement
from rumorcore.desk.edits import as_restored

_IN_VIEW = 2
_KINDS = {
    "rating": "Your rating",
    "conclusion": "Your conclusion",
    "url": "Published at",
    "claims": "Its claims",
    "stance": "Your correction",
    "bearing": "Your correction",
    "label": "Its label",
    "quote": "Your quotation",
}


def lapsed_notice(opened: OpenCase) -> None:
    """One row for each thing that changed. Nothing, if no judgement has lapsed."""
    material = opened.case.material
    groups: dict[tuple[str, str], list[Judgement]] = defaultdict(list)
    for judgement in opened.review.lapsed:
        groups[_reason(judgement, material)].append(judgement)
    rest = None
    for at, (reason, lapsed) in enumerate(groups.items()):
        if at == _IN_VIEW:
            rest = st.expander("More that no longer applies", type="compact")
        with (rest or st).container(border=True, gap="xsmall"):
            _row(opened, material, reason, lapsed)


def _reason(judgement: Judgement, material: Material) -> tuple[str, str]:
    """Why it lapsed, and the words that it was made on."""
    if judgement.removed:
        return "Made on a passage that was removed", judgement.removed.text
    if judgement.subject and material.place_of(judgement) is None:
        what = "post" if judgement.passage is None else "passage"
        if not judgement.subject.key:
            return f"Made on a {what} that this case does not have", ""
        return f"Made when the {what} read", judgement.subject.words
    if judgement.replaced:
        return "Set aside for another judgement", ""
    return "Made when the claim read", judgement.claim or ""


def _row(
    opened: OpenCase, material: Material, reason: tuple[str, str], lapsed: list[Judgement]
) -> None:
    claims = [claim.text for claim in opened.review.claims]
    placed = [as_restored(own, material, claims) for own in lapsed]
    claim_markup.show("lapsed", *reason, list(map(_in_words, lapsed, placed)))
    key = f"{opened.key}-{digest(*(own.model_dump_json() for own in lapsed))}"
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(
            "Restore",
            key=f"restore-{key}",
            on_click=guarded()(opened.restore),  # a passage that comes back may pass the limit
            args=(lapsed,),
            icon=":material/history:",
            disabled=not (any(placed) or lapsed[0].removed),
        )
        with st.popover("Discard", key=f"discarding-{key}", type="tertiary"):
            discard = partial(opened.discard, lapsed)
            st.button("Discard it for good", key=f"discard-{key}", on_click=discard)


def _in_words(lapsed: Judgement, placed: Judgement | None) -> str:
    value = lapsed.value
    words = " / ".join(claim.text for claim in value) if isinstance(value, list) else value
    where = f", for passage {placed.passage + 1}" if placed and placed.passage is not None else ""
    return f"{_KINDS[lapsed.kind]}{where}: {words or 'the whole post'}"
