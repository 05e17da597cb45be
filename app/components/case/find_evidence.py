"""The look-up that needs no button, the Find evidence button, and what was checked before."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import streamlit as st
from state.open_items import OpenCase
from state.settings import current_settings, is_shared

from components import fields, library, models
from components.frame import guarded, plain
from rumorcore.core import Evidence
from rumorcore.evidence import datacommons
from rumorcore.evidence.find import Findings, Outcome, advice_for
from rumorcore.evidence.origins import origin_of
from rumorcore.evidence.sources import SOURCES
from rumorcore.evidence.sources.base import Search
from rumorcore.service import evidence
from rumorcore.web import permissions

_CHECKS_SHOWN = 3


@dataclass
class LastSearch:
    outcomes: list[Outcome] = field(default_factory=list)
    looked_up: object = None
    """The claims, library and desk that the last local look-up was for."""
    answers: dict[str, Any] = field(default_factory=dict)


def find_button(opened: OpenCase) -> bool:
    """True once a search has changed something, and then the page should be drawn again."""
    with st.container(key="find-evidence", gap="xsmall"), guarded():
        row = st.container(horizontal=True, vertical_alignment="center", gap="xsmall")
        button = row.container(width="content")
        rated = [] if opened.problem else opened.desk.rated_claims()
        case, settings = opened.case, current_settings()
        search = evidence.search_for(case, library.listing(), settings, rated, opened.key)
        with row.popover("Sources", type="tertiary"):
            search = _choices(search, opened.key)
        pressed = button.button("Find evidence", icon=":material/travel_explore:")
        st.caption(plain(_what_goes_where(search)))
        view, place = opened.view(LastSearch), st.container(gap="xsmall")
        if not any(piece.in_use for piece in case.evidence):
            _advice(search)
        with place:
            library.show_news()
            if pressed:
                run = partial(evidence.run, predictor=models.predictor())
                findings = _search(opened, search, run, "Looking for evidence…")
                view.looked_up, view.outcomes = _state_of(search), findings.outcomes
                return True
            if _looked_up(opened, search):
                return True
            if view.outcomes:
                library.show("fared", view.outcomes)
    return False


def _looked_up(opened: OpenCase, search: Search) -> bool:
    """Once for each wording, and again when the library or the desk's ratings have changed."""
    view, before = opened.view(LastSearch), opened.case
    if _state_of(search) == view.looked_up:
        return False
    outcomes = []
    if evidence.has_local_work(search):
        findings = _search(opened, search, evidence.look_locally, "Looking for past checks…")
        outcomes = [own for own in findings.outcomes if own.source != "note"]
    view.looked_up, view.outcomes = _state_of(search), outcomes
    return opened.case is not before


def _state_of(search: Search) -> object:
    ratings = [(own.id, own.claim, own.review and own.review.rating) for own in search.rated]
    return list(search.queries), search.library.revision(), ratings


def _search(opened: OpenCase, search: Search, run: Callable[..., Findings], doing: str) -> Findings:
    # Saved inside the spinner: a click meanwhile stops this run at its next drawing.
    with st.spinner(doing), library.step("Encoding the library") as shown:
        answers = opened.view(LastSearch).answers
        search = replace(search, library=library.library(), answers=answers, progress=shown)
        findings = run(search, latest=lambda: opened.case)
        opened.update(findings.case)
    return findings


def _choices(search: Search, key: str) -> Search:
    """The choice of sources holds for the visit. The links and the rumor's site are the case's."""
    boxes, settings = st.container(gap="xsmall"), search.settings
    if permissions.is_allowed(settings, "links"):
        typed = st.text_area(
            "Links to read, one a line", key=f"find-links-{key}", persist_state="session"
        )
        search = replace(search, links=typed.split())
    chosen = []
    for name, source in SOURCES.items():
        box = f"source-{name}" if source.by_default else f"source-{name}-{key}"
        if not source.applies(search):
            continue
        if not source.is_allowed(settings):
            boxes.checkbox(f"{source.title} (turned off here)", disabled=True)
        elif not source.outside or boxes.checkbox(
            source.title, source.by_default, box, persist_state="session"
        ):
            chosen.append(name)
    for line in advice_for(search):
        st.caption(plain(line))
    if not all(permissions.is_allowed(settings, name) for name in permissions.SOURCES):
        st.caption(
            "Whoever runs the app chooses what it may fetch. One that other computers can reach "
            "fetches only Bluesky threads until it is told otherwise."
        )
    return replace(search, chosen=chosen)


def _what_goes_where(search: Search) -> str:
    sent = [source.sends(search) for name in search.chosen if (source := SOURCES[name]).sends]
    return " ".join(filter(None, sent)) or "Nothing is sent to anyone."


def _advice(search: Search) -> None:
    """For a case with no evidence, what the sources that are not set up would add."""
    if not (advice := advice_for(search)):
        return
    is_bare = len(advice) == sum(bool(source.setup) for source in SOURCES.values())
    is_open = is_bare and search.case.kind == "claim" and bool(search.queries)
    with st.expander("More places to look", expanded=is_open, type="compact"):
        for line in advice:
            st.caption(plain(line))
        may_add = not is_shared() and permissions.is_allowed(search.settings, datacommons.NAME)
        if may_add and not len(search.library):
            library.public_feed_button()


def checked_before(opened: OpenCase) -> None:
    checks = [(at, piece) for at, piece in enumerate(opened.case.evidence) if piece.checked]
    if not checks:
        return
    checks.sort(key=lambda own: not (own[1].checked and own[1].checked.same_claim))
    with st.container(key="checked-before", gap="xsmall"):
        st.html('<div class="rc-kicker">Checked before</div>')
        for at, piece in checks[:_CHECKS_SHOWN]:
            _show_check(piece, opened, at)
        if more := checks[_CHECKS_SHOWN:]:
            with st.expander(f"{len(more)} more", type="compact"):
                for at, piece in more:
                    _show_check(piece, opened, at)


def _show_check(piece: Evidence, opened: OpenCase, at: int) -> None:
    assert piece.checked
    relation = "Same claim" if piece.checked.same_claim else "Related claim"
    if piece.checked.against != opened.case.wording:
        relation += f" for “{piece.checked.against}”"
    if not piece.enabled:
        use = "Only shown: it is not in the verdict."
    elif piece.rating_means:
        use = "Its rating counts towards the verdict."
    else:
        use = "Its text is read as evidence."
    if site := evidence.untrusted_site(piece, library.listing().trusted()):
        use += " Any site can publish a rating, so this one counts only if you trust the site."
    case_key = piece.checked.id if piece.found_by == "desk" else None
    library.show("check", piece, piece.checked.claim, relation, origin_of(piece), use, case_key)
    if site and not is_shared():
        trust = library.trust_setter(site, True)
        st.button(plain(f"Trust the ratings of {site}"), f"trust-{at}-{site}", on_click=trust)


def evidence_switches(opened: OpenCase) -> None:
    """Each piece with its switch, for a page that has no form of passages."""

    def switch(index: int, enabled: bool) -> None:
        opened.edit_passage(index, enabled=enabled)

    for index, piece in enumerate(opened.case.evidence):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            library.show("article", piece, piece.text, origin_of(piece))
            key = f"use-{opened.key}-{index}"
            fields.field(st.toggle, "Use", key, piece.enabled, partial(switch, index))
