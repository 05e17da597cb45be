"""One box for a claim, a link, a pasted thread or a file."""

import re

import streamlit as st
from state import cases

from components import articles, intake, opening
from components.frame import guarded
from components.intake import Intake
from components.navigation import go_to
from rumorcore import examples
from rumorcore.readers import Upload, links, read
from rumorcore.schema import Claim

_LINK = re.compile(r"(https?://|www\.)\S+", re.IGNORECASE)
_JSON = re.compile(r"\{|\[\s*[{\[]")
_EXAMPLES = {"bridge-claim": "A claim with evidence", "bridge": "A thread with replies"}


def start_box() -> None:
    with st.container(border=True, key="start-box", gap="xsmall"):
        link = " a link," if links.fetching_allowed() else ""
        text = st.text_area(
            f"Paste a claim,{link} or a thread with its replies indented",
            key="start-text",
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
                _start_from_files(uploads, text)
            elif pressed and text.strip():
                _start_from_text(text)
            elif pressed:
                st.info("Paste something into the box first, or open a file.")


def _start_from_files(uploads: list[Upload], text: str) -> None:
    if not all(map(articles.is_article, uploads)):
        opening.take_files("cascade", uploads)
    opened = cases.new_claim()
    opened.edit(claim=text.strip())
    articles.add_articles(opened, uploads)
    go_to(opened)


def _start_from_text(text: str) -> None:
    words = text.strip()
    if _LINK.fullmatch(words):
        opening.take("cascade", Intake.of_text(words))
    if _JSON.match(words) or "\n" in words:
        found = Intake.of_text(text)
        if _JSON.match(words) or found.cases:
            opening.take("cascade", found)
    go_to(Claim(claim=words, evidence=[]))
