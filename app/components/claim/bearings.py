"""How each passage bears on the claim: the model's reading, and the reviewer's correction."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import streamlit as st
from state.claim_view import as_read, digest_of
from state.open_items import OpenCase

from components.claim import claim_markup
from components.fields import field
from rumorcore.core import Claim, Quote
from rumorcore.core.identity import digest
from rumorcore.core.prediction import PassageFinding
from rumorcore.core.review import ReviewedBearing
from rumorcore.exports.viz.palette import BEARING_STYLES

if TYPE_CHECKING:
    from rumorcore.verify.predictor import Predictor

BEARING_WORDS = {
    "supports": "Supports",
    "refutes": "Refutes",
    "reports": "Only reports",
    "neither": "Neither",
}
_HEADINGS = {
    "supports": "Supports the claim",
    "refutes": "Refutes the claim",
    "reports": "Only reports the claim",
    "neither": "Neither supports nor refutes",
}
_BASES = {
    "joined": "read together with the other passages",
    "rating": "by its published rating",
    "date": "it dates from long before the claim",
}


@dataclass(frozen=True)
class Focus:
    """The claim that the passages are read against: the case's own, or one of its several."""

    claim: Claim
    separate: bool = False

    def correction(self, index: int) -> ReviewedBearing | None:
        return self.claim.review.bearings.get(index) if self.claim.review else None


def readings(opened: OpenCase, focus: Focus, predictor: "Predictor") -> Iterator[PassageFinding]:
    """The model's own, each as soon as it is made."""
    claim = as_read(focus.claim, corrected=False)
    found: list[PassageFinding] = opened.remembered(("bearings", predictor, digest_of(claim)), list)
    if len(found) >= sum(piece.in_use for piece in claim.evidence):
        yield from found
        return
    found.clear()
    for finding in predictor.read_passages(claim):
        found.append(finding)
        yield finding


def show_bearing(focus: Focus, finding: PassageFinding) -> None:
    """`finding` is the model's own. A correction is shown over it."""
    read, corrected = _bearing_of(finding), focus.correction(finding.index)
    if corrected:
        note = f"Your correction. The model read it as “{BEARING_WORDS[read].lower()}”."
    elif finding.reasons:
        note = finding.reasons
    elif finding.basis in _BASES or finding.bearing == "neither":
        note = _BASES.get(finding.basis, "")
    else:
        note = f"{min(finding.probabilities[finding.bearing], 0.99):.0%} sure"
    shown = corrected or read
    style = BEARING_STYLES.get(shown, BEARING_STYLES["neither"])
    closest = bool(corrected) or finding.bearing == "neither"
    claim_markup.show("bearing", _HEADINGS[shown], style, note, finding.sentence, closest)


def bearing_controls(opened: OpenCase, focus: Focus, finding: PassageFinding) -> None:
    index, read, wording = finding.index, _bearing_of(finding), focus.claim.claim
    corrected, passage = focus.correction(index), opened.case.material.passage_keys[index]
    # A click counts for the passage and the wording that it was drawn for, or not at all.
    key = f"{opened.key}-{digest(passage, wording)}"

    def place() -> int | None:
        keys = opened.case.material.passage_keys
        wordings = [own.text for own in opened.claims] if focus.separate else [opened.case.wording]
        return keys.index(passage) if passage in keys and wording in wordings else None

    def correct(bearing: ReviewedBearing | None) -> None:
        if (at := place()) is not None:
            given = None if bearing == read else bearing
            opened.correct_bearing(at, given, wording if focus.separate else None)

    def set_quoted(quoted: bool) -> None:
        if (at := place()) is not None:
            opened.set_quoted(Quote(passage=at, text=finding.sentence), quoted)

    with st.container(horizontal=True, vertical_alignment="center", key=f"bearing-{index}"):
        st.caption("Correct it:", width="content")
        field(
            st.segmented_control,
            f"The bearing of passage {index + 1}",
            f"bearing-{key}",
            corrected or read,
            correct,
            options=list(BEARING_WORDS),
            format_func=BEARING_WORDS.get,
            label_visibility="collapsed",
        )
        if finding.sentence:
            quote = Quote(passage=index, text=finding.sentence)
            field(
                st.checkbox,
                "Quote in report",
                f"quote-{key}-{digest(quote.text)}",
                quote in opened.review.quotes,
                set_quoted,
            )
        if corrected:
            st.button(
                "Back to the model's reading",
                key=f"uncorrect-{key}",
                on_click=correct,
                args=(None,),
                type="tertiary",
                icon=":material/undo:",
            )


def _bearing_of(finding: PassageFinding) -> str:
    return "reports" if finding.only_reports else finding.bearing
