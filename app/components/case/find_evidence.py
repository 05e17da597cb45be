"""The Find evidence button, how each source fared, and what was checked before."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING

import streamlit as st
from state.open_items import OpenCase
from state.settings import current_settings

from components import fields, library, models
from components.frame import guarded, plain
from rumorcore.core import Cascade, Evidence
from rumorcore.evidence.gathering import is_allowed
from rumorcore.evidence.origins import origin_of
from rumorcore.evidence.sources import sources_for
from rumorcore.evidence.sources.base import Search, Source
from rumorcore.web import permissions

if TYPE_CHECKING:
    from rumorcore.evidence.find import Outcome

_CHECKS_SHOWN = 3


@dataclass
class LastSearch:
    outcomes: "list[Outcome]" = field(default_factory=list)


def find_button(opened: OpenCase) -> bool:
    """True once a press has searched, and then the page should be drawn again."""
    with st.container(key="find-evidence", gap="xsmall"), guarded():
        row = st.container(horizontal=True, vertical_alignment="center", gap="xsmall")
        button = row.container(width="content")
        rated = [] if opened.problem else opened.desk.rated_claims()
        search = Search(
            opened.case, library.listing(), current_settings(), (), _stances(opened), rated
        )
        with row.popover("Sources", type="tertiary"):
            search, chosen = _choices(search, opened.key)
        icon = ":material/travel_explore:"
        pressed = button.button("Find evidence", icon=icon, disabled=not chosen)
        st.caption(plain(_what_goes_where(search, chosen)))
        if pressed:
            _find(opened, replace(search, library=library.library()), chosen)
            return True
        if outcomes := opened.view(LastSearch).outcomes:
            library.show("fared", outcomes)
    return False


def checked_before(opened: OpenCase) -> None:
    wording = opened.claim.claim
    checks = [piece for piece in opened.case.evidence if piece.checked]
    if not checks:
        return
    checks.sort(key=lambda piece: _relation(piece, wording) != "Same claim")
    with st.container(key="checked-before", gap="xsmall"):
        st.html('<div class="rc-kicker">Checked before</div>')
        for piece in checks[:_CHECKS_SHOWN]:
            _show_check(piece, wording)
        if more := checks[_CHECKS_SHOWN:]:
            with st.expander(f"{len(more)} more", type="compact"):
                for piece in more:
                    _show_check(piece, wording)


def evidence_switches(opened: OpenCase) -> None:
    """Each piece with its switch, for a page that has no form of passages."""

    def switch(index: int, enabled: bool) -> None:
        opened.edit_passage(index, enabled=enabled)

    for index, piece in enumerate(opened.case.evidence):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            library.show("article", piece, piece.text, origin_of(piece))
            key = f"use-{opened.key}-{index}"
            fields.field(st.toggle, "Use", key, piece.enabled, partial(switch, index))


def _stances(opened: OpenCase) -> Mapping[str, str]:
    if not isinstance(thread := opened.case, Cascade):
        return {}
    predictor = models.predictor()
    key = ("stances", predictor, frozenset(opened.review.stances.items()))
    return opened.remembered(key, lambda: predictor.read_replies([thread])[0].stances)


def _find(opened: OpenCase, search: Search, chosen: list[Source]) -> None:
    from rumorcore.evidence.find import find

    # Saved inside the spinner: a click meanwhile stops this run at its next drawing.
    with st.spinner("Looking for evidence…"):
        findings = find(search, [source.name for source in chosen], lambda: opened.case)
        opened.view(LastSearch).outcomes = findings.outcomes
        if findings.case.evidence != opened.case.evidence:
            opened.edit(evidence=findings.case.evidence)


def _choices(search: Search, key: str) -> tuple[Search, list[Source]]:
    """The choice of sources holds for the visit, and the links for the case."""
    boxes = st.container(gap="xsmall")
    if permissions.is_allowed(search.settings, "links"):
        typed = st.text_area(
            "Links to read, one a line", key=f"find-links-{key}", persist_state="session"
        )
        search = replace(search, links=typed.split())
    chosen = []
    for source in sources_for(search):
        if not is_allowed(source, search.settings):
            boxes.checkbox(f"{source.title} (turned off here)", disabled=True)
        elif boxes.checkbox(source.title, True, f"source-{source.name}", persist_state="session"):
            chosen.append(source)
    if not all(permissions.is_allowed(search.settings, name) for name in permissions.SOURCES):
        st.caption(
            "Whoever runs the app chooses what it may fetch. One that other computers can reach "
            "fetches only Bluesky threads until it is told otherwise."
        )
    return search, chosen


def _what_goes_where(search: Search, chosen: list[Source]) -> str:
    sent = [source.sends(search) for source in chosen if source.sends]
    if not sent:
        sent.append("Nothing is sent to anyone.")
    if any(source.name == "library" for source in chosen):
        sent.insert(0, "Searches the library." if len(search.library) else "The library is empty.")
    return " ".join(sent)


def _show_check(piece: Evidence, wording: str) -> None:
    assert piece.checked
    case_key = piece.checked.id if piece.found_by == "desk" else None
    relation, use = _relation(piece, wording), _use(piece, wording)
    library.show("check", piece, piece.checked.claim, relation, origin_of(piece), use, case_key)


def _relation(piece: Evidence, wording: str) -> str:
    assert piece.checked
    if piece.checked.against != wording:
        return "Found for an earlier wording"
    return "Same claim" if piece.checked.same_claim else "Related claim"


def _use(piece: Evidence, wording: str) -> str:
    if not piece.enabled:
        return "Only shown: it is not in the verdict."
    if piece.rating_means and piece.rating_means.claim == wording:
        return "Its rating counts towards the verdict."
    return "Its text is read as evidence."
