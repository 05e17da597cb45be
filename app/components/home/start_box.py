"""One box for a claim, a link, a pasted thread or a file."""

import re

import streamlit as st
from state import cases
from state.open_items import OpenCase
from state.settings import current_settings

from components import intake
from components.claim import articles
from components.frame import guarded
from components.intake import Intake, opening
from components.navigation import go_to
from rumorcore import examples
from rumorcore.core import Case, Claim, Review
from rumorcore.ingest import Upload, links
from rumorcore.ingest.outline import has_outline_signs
from rumorcore.service.files import read

_JSON = re.compile(r"\{|\[\s*[{\[]")
_EXAMPLES = {"bridge-claim": "A claim with evidence", "bridge": "A thread with replies"}


def start_box() -> None:
    turn = st.session_state.get("start-turn", 0)
    with st.container(border=True, key="start-box", gap="xsmall"):
        link = " a link," if current_settings().fetch else ""
        text = st.text_area(
            f"Paste a claim,{link} or a thread with its replies indented",
            key=f"start-text-{turn}",
            persist_state="session",
            placeholder="The harbour bridge has collapsed",
            height=100,
        )
        pressed = st.button("Start", type="primary", icon=":material/arrow_forward:")
        uploads = intake.dropped(
            "Or open a file",
            "start-files",
            "A platform's export, a table of posts, a saved case, or an article.",
        )
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption("Or try an invented example:", width="content")
            tried = [name for name, title in _EXAMPLES.items() if st.button(title, type="tertiary")]
        with guarded():
            if tried:
                go_to(read(examples.path_of(tried[0]))[0])
            elif uploads:
                _open(_from_files(uploads, text.strip()), used_text=False)
            elif pressed and text.strip():
                _open(_from_text(text), used_text=True)
            elif pressed:
                st.info("Paste something into the box first, or open a file.")


def _open(found: Intake | Case | OpenCase, used_text: bool) -> None:
    """What holds no case and asks no question is refused here, and the box keeps its text."""
    if isinstance(found, Intake) and not (found.cases or found.questions or found.tables):
        intake.review(found)
        return
    if used_text or isinstance(found, OpenCase):
        st.session_state["start-turn"] = st.session_state.get("start-turn", 0) + 1
    if isinstance(found, Intake):
        opening.take("cascade", found)
    else:
        go_to(found)


def _from_files(uploads: list[Upload], claim: str) -> Intake | OpenCase:
    """Articles become the evidence on what is in the box."""
    if not all(map(articles.is_article, uploads)):
        found = Intake.of(uploads)
        words = uploads[0].content.decode(errors="replace")
        if not claim or any(map(articles.is_case_file, uploads)) or _holds_threads(words, found):
            return found
    opened = cases.new_claim()
    opened.edit(claim=claim)
    articles.add_articles(opened, uploads)
    return opened


def _from_text(text: str) -> Intake | Case:
    words = text.strip()
    if links.is_link(words):
        if links.is_platform_link(words):
            return Intake.of_text(words, current_settings())
        with st.spinner("Fetching the page…"):
            return Claim(
                claim="", evidence=[links.read_page(words, current_settings())], review=Review()
            )
    if _JSON.match(words):
        return Intake.of_text(text)
    if "\n" in words and _holds_threads(words, found := Intake.of_text(text)):
        return found
    return Claim(claim=words, evidence=[])


def _holds_threads(words: str, found: Intake) -> bool:
    """Bare lines are one post's paragraphs. A thread has indents, columns or a chat's times."""
    is_timed = any(case.kind == "cascade" and case.source.time for case in found.cases)
    return bool(found.cases and (has_outline_signs(words) or found.tables or is_timed))
