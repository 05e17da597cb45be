"""The top of a thread's page: the source post, and beside it the three answers."""

import streamlit as st

from components import verdict
from components.case import find_evidence
from components.case.review import RATING_STYLES, RATING_WORDS
from components.navigation import go_to
from components.thread.markup import thread_part
from components.thread.reading import ThreadReading, open_thread
from rumorcore.core import Prediction
from rumorcore.core.prediction import PassageFinding

_PASSAGES_QUOTED = 2


def overview(thread: ThreadReading) -> None:
    check = thread.evidence_verdict()
    source, answers = st.container().columns([4, 7])
    with source.container(gap="xsmall", key="source-post"):
        _source(thread)
        if find_evidence.find_button(thread.opened):
            st.rerun()
    with answers.container(gap="xsmall"):
        review = thread.opened.review
        if review.rating:  # a person's judgement leads, and then conclusive evidence
            words, style = RATING_WORDS[review.rating], RATING_STYLES[review.rating]
            st.html(thread_part("rating", words, review.conclusion, style))
        evidence_leads = check is not None and check.conclusive and check.label != "unverified"
        if evidence_leads:
            _evidence(thread, check)
        with st.container(key="replies-answer"):
            authorless = sum(not thread.posts[reply].user for reply in thread.stances)
            st.html(thread_part("replies", thread.prediction, thread.uncorrected, authorless))
        if not evidence_leads:
            _evidence(thread, check)
        words_column, chart_column = st.columns([7, 3], gap="xsmall")
        with words_column.container(key="models-answer"):
            st.html(thread_part("verdict", "The thread models", thread.prediction))
        with chart_column:
            verdict.chart(thread.prediction.probabilities, small=True)
    with st.container(gap="xsmall"):
        _found(thread)


def source_card(thread: ThreadReading) -> None:
    """Where the source is absent, the earliest post stands in."""
    cascade = thread.cascade
    earliest = next((post for post in cascade.posts if not post.missing), cascade.source)
    st.html(thread_part("source", cascade, earliest, thread.names.get(earliest.user or "")))


def _source(thread: ThreadReading) -> None:
    source_card(thread)
    whole = open_thread(thread.view.whole) if thread.view.whole else None
    if whole and st.button("Back to the whole thread", icon=":material/arrow_back:"):
        go_to(whole)


def _evidence(thread: ThreadReading, check: Prediction | None) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="evidence-answer"):
        if check:
            quoted = [(own, thread.cascade.evidence[own.index]) for own in _deciding(check)]
            st.html(thread_part("evidence", check, quoted))
        else:
            st.html(thread_part("no_evidence"))
        if st.button("Edit the claim and evidence" if check else "Check the source as a claim"):
            go_to(thread.opened, "claim")


def _found(thread: ThreadReading) -> None:
    find_evidence.checked_before(thread.opened)
    if evidence := thread.cascade.evidence:
        in_use = sum(piece.in_use for piece in evidence)
        with st.expander(
            f"The evidence: {in_use} of {len(evidence)} in use",
            type="compact",
            key="thread-evidence",
        ):
            find_evidence.evidence_switches(thread.opened)


def _deciding(check: Prediction) -> list[PassageFinding]:
    """The surest passages on the verdict's side."""
    side = None if check.abstains else {"true": "supports", "false": "refutes"}.get(check.label)
    agreeing = [finding for finding in check.passages or () if finding.bearing == side]
    agreeing.sort(key=lambda finding: -finding.probabilities[finding.bearing])
    return agreeing[:_PASSAGES_QUOTED]
