"""The claim itself: its wording, who made it, and the date at which it is judged."""

from datetime import date
from functools import partial
from typing import Any

import streamlit as st
from state.open_items import OpenCase

from components.fields import field

_EARLIEST = date(1900, 1, 1)


def claim_form(opened: OpenCase) -> None:
    def save(name: str, value: Any) -> None:
        opened.edit(**{name: value})

    def case_field(widget: Any, label: str, name: str, value: Any, **options: Any) -> None:
        field(widget, label, f"{name}-{opened.key}", value, partial(save, name), **options)

    claim = opened.claim
    hint = "The statement to check, or a whole post"
    height = 220 if claim.pictures else 110
    case_field(st.text_area, "Claim", "claim", claim.claim, placeholder=hint, height=height)
    speaker, as_of = st.columns([3, 2])
    with speaker:
        case_field(st.text_input, "Speaker (optional)", "speaker", claim.speaker or "")
    with as_of:
        case_field(
            st.date_input,
            "As of (today, if empty)",
            "as_of",
            claim.as_of,
            min_value=_EARLIEST,
            max_value=date.max,
            format="YYYY-MM-DD",
            help="The date at which the claim is judged. Evidence over a year older is flagged.",
        )
