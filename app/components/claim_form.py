"""The claim and its passages, to type and edit."""

import streamlit as st
from state.draft import Draft, Passage

from components.frame import guarded
from components.intake import as_upload
from rumorcore.readers.articles import read_article
from rumorcore.schema import limits


def claim_form(draft: Draft) -> None:
    def key(name: str, owner: Draft | Passage) -> str:
        """A widget that Streamlit forgot on another page starts again from the draft."""
        st.session_state.setdefault(own := f"{name}-{owner.key}", getattr(owner, name))
        return own

    row = st.container(horizontal=True)
    draft.claim = row.text_area("Claim", key=key("claim", draft), height=90)
    draft.speaker = row.text_input("Speaker (optional)", key=key("speaker", draft), width=170)
    buttons = st.container()
    for number, passage in enumerate(draft.passages, 1):
        with st.container(border=True, gap="xsmall"):
            passage.text = st.text_area(
                f"Passage {number}",
                key=key("text", passage),
                height=110,
                placeholder="Paste a passage or a whole article",
            )
            row = st.container(horizontal=True, vertical_alignment="center")
            for name, label in (("publisher", "Publisher"), ("url", "Link")):
                typed = row.text_input(
                    label, key=key(name, passage), placeholder=label, label_visibility="collapsed"
                )
                setattr(passage, name, typed)
            passage.enabled = row.toggle("Use", key=key("enabled", passage))
            row.button(
                "Remove",
                key=f"remove-{passage.key}",
                on_click=draft.passages.remove,
                args=(passage,),
                type="tertiary",
            )
    with buttons, st.container(horizontal=True):
        draft.checking |= st.button("Check the claim", type="primary")
        st.button(
            "Add a passage",
            on_click=lambda: draft.passages.append(Passage()),
            disabled=len(draft.passages) >= limits.PASSAGES.most,
        )
    _articles(draft)


def _articles(draft: Draft) -> None:
    files = st.file_uploader(
        "Add articles as text, saved HTML or PDF",
        accept_multiple_files=True,
        key=f"articles-{draft.key}",
    )
    added = st.session_state.setdefault("articles-added", set())
    count = len(added)
    for file in files:
        if file.file_id not in added:
            with guarded():
                passage = Passage.of(read_article(as_upload(file)))
                draft.passages[:] = [*(own for own in draft.passages if own.text.strip()), passage]
                added.add(file.file_id)
    if len(added) > count:
        st.rerun()
