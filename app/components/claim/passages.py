"""The evidence, a card for each passage: its source, its text, and the ways to change it."""

from dataclasses import dataclass
from datetime import date
from functools import partial
from typing import Any

import streamlit as st
from state.claim_view import ClaimView
from state.open_items import OpenCase
from streamlit.delta_generator import DeltaGenerator

from components.claim import claim_markup, pictures
from components.fields import field
from rumorcore.core import Evidence, Quote, limits
from rumorcore.core.text.sentences import sentences_of
from rumorcore.desk import edits
from rumorcore.evidence.origins import origin_of
from rumorcore.verify.claims.dates import day_of, over_a_year_apart

_SOURCE_FIELDS = {"title": "Title", "publisher": "Publisher", "date": "Date", "url": "Link"}
_BLANK = Evidence(text="")


@dataclass(frozen=True)
class Card:
    """The places in a passage's card that are filled once it has been read."""

    bearing: DeltaGenerator
    text: DeltaGenerator
    """It shows the plain text at first, which shading may replace."""


def passage_cards(opened: OpenCase) -> list[Card]:
    view, evidence = opened.view(ClaimView), opened.case.evidence
    if not evidence:
        view.typed = {0}
    return [_card(opened, index, piece) for index, piece in enumerate(evidence or [_BLANK])]


def add_passage_button(opened: OpenCase) -> None:
    def add() -> None:
        if opened.case.evidence[-1:] != [_BLANK]:
            opened.add_evidence([_BLANK])
        opened.view(ClaimView).typed.add(len(opened.case.evidence) - 1)

    count = len(opened.case.evidence)
    full = count >= limits.PASSAGES.most
    st.button("Add a passage", on_click=add, disabled=full or not count, icon=":material/add:")


def undo_button(opened: OpenCase) -> None:
    view = opened.view(ClaimView)

    def can_undo() -> bool:
        return bool(view.undo) and view.undo[-1][1] is opened.case

    def undo() -> None:
        if can_undo():
            opened.update(view.undo.pop()[0])
            view.removals += 1

    if can_undo():
        st.button("Undo the removal", on_click=view.unless_moved(undo), icon=":material/undo:")


def _card(opened: OpenCase, index: int, piece: Evidence) -> Card:
    view = opened.view(ClaimView)
    key = f"{opened.key}-{view.removals}-{index}"
    with st.container(border=True, gap="xsmall", key=f"passage-{index}"):
        with st.container(horizontal=True, vertical_alignment="center"):
            with st.container():
                years_old = _years_old(piece, opened.case.as_of)
                claim_markup.show("passage_head", index + 1, piece, origin_of(piece), years_old)
            if index < len(opened.case.evidence):
                _passage_field(opened, index, st.toggle, "Use", "enabled", piece.enabled, key)
                remove = view.unless_moved(partial(_remove, opened, index))
                st.button("Remove", key=f"remove-{key}", on_click=remove, type="tertiary")
        bearing = st.container(gap="xsmall")
        text = st.container(key=f"passage-text-{index}").empty()
        editor = st.expander(
            "Edit the text and its source, or choose quotations",
            expanded=index in view.typed or bool(piece.picture),
            key=f"editor-{key}",
            on_change="rerun",
            type="compact",
        )
        if editor.open:
            with editor, pictures.beside(opened, [piece.picture], f"of-passage-{index + 1}"):
                _editor(opened, index, piece, key)
        elif piece.text.strip():
            with text:
                claim_markup.show("passage_text", piece.text)
    return Card(bearing, text)


def _editor(opened: OpenCase, index: int, piece: Evidence, key: str) -> None:
    _passage_field(
        opened,
        index,
        st.text_area,
        f"Passage {index + 1}",
        "text",
        piece.text,
        key,
        height=260 if len(piece.text) > 600 else 110,
        placeholder="Paste a passage or a whole article",
        label_visibility="collapsed",
    )
    with st.container(horizontal=True, gap="xsmall"):
        for name, label in _SOURCE_FIELDS.items():
            hint = {"placeholder": "2026-03-01"} if name == "date" else {}
            value = getattr(piece, name) or ""
            _passage_field(opened, index, st.text_input, label, name, value, key, **hint)
    if piece.date and not day_of(piece):
        st.caption("This date is shown, but not compared with others. Write it like 2026-03-01.")
    if piece.text.strip():
        _quotations(opened, index, piece, key)


def _quotations(opened: OpenCase, index: int, piece: Evidence, key: str) -> None:
    def save(texts: list[str]) -> None:
        quotes = [q for q in opened.review.quotes if q.passage != index or q.text in texts]
        added = [Quote(passage=index, text=text) for text in texts]
        opened.edit_review(quotes=[*quotes, *(quote for quote in added if quote not in quotes)])

    chosen = [quote.text for quote in opened.review.quotes if quote.passage == index]
    sentences = opened.remembered(("sentences", hash(piece.text)), lambda: sentences_of(piece.text))
    options = list(dict.fromkeys([*sentences, *chosen]))
    guarded = opened.view(ClaimView).unless_moved(save)
    field(st.multiselect, "Sentences to quote", f"quotes-{key}", chosen, guarded, options=options)


def _passage_field(
    opened: OpenCase,
    index: int,
    widget: Any,
    label: str,
    name: str,
    value: Any,
    key: str,
    **options: Any,
) -> None:
    def save(value: Any) -> None:
        opened.edit_passage(index, **{name: value})

    guarded = opened.view(ClaimView).unless_moved(save)
    field(widget, label, f"{name}-{key}", value, guarded, **options)


def _remove(opened: OpenCase, index: int) -> None:
    view, before = opened.view(ClaimView), opened.case
    opened.update(edits.without_passage(before, index))
    view.undo.append((before, opened.case))
    view.removals += 1
    view.typed = {at - (at > index) for at in view.typed if at != index}


def _years_old(piece: Evidence, as_of: date | None) -> int:
    """By the same rule as the verdict's warning."""
    written, judged = day_of(piece), as_of or date.today()
    return (judged - written).days // 365 if written and over_a_year_apart(written, judged) else 0
