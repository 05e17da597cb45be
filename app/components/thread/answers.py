"""The top of a thread's page: the source post, and beside it the three answers."""

import streamlit as st
from state.background import Outcome
from state.visitors import current_visitor

from components import verdict
from components.case import find_evidence
from components.case.lapsed import lapsed_notice
from components.case.review import RATING_STYLES, RATING_WORDS
from components.frame import guarded
from components.navigation import go_to
from components.thread.markup import thread_part
from components.thread.reading import ThreadReading, open_thread
from rumorcore.core import Prediction
from rumorcore.core.prediction import PassageFinding

_PASSAGES_QUOTED = 2


def overview(thread: ThreadReading) -> None:
    """A person's rating leads, and then the evidence, with the thread models beside it."""
    source, answers = st.container().columns([4, 7])
    with source.container(gap="xsmall", key="source-post"):
        _source(thread)
        # It needs the models, and the tree should not wait for them.
        if (thread.known.replies or thread.error) and find_evidence.find_button(thread.opened):
            st.rerun()
    review, check = thread.opened.review, thread.evidence_verdict()
    with answers.container(gap="xsmall"):
        if review.rating:
            words, style = RATING_WORDS[review.rating], RATING_STYLES[review.rating]
            st.html(thread_part("rating", words, review.conclusion, style))
        if review.lapsed:
            with st.container():
                lapsed_notice(thread.opened)
        if check:
            evidence, beside = st.container(key="side-by-side").columns([6, 5])
            with evidence.container(key="evidence-answer", gap="xsmall"), guarded():
                _evidence(thread, check)
            with beside.container(key="models-answer", gap="xsmall"):
                _models(thread, "Next: weigh the evidence, and give your rating.")
            with beside:
                _replies(thread)
        else:
            _replies(thread)
            with st.container(horizontal=True, vertical_alignment="center", key="evidence-answer"):
                st.html(thread_part("undecided", "The evidence", "Not checked yet"))
                if st.button("Check the source as a claim"):
                    go_to(thread.opened, "claim")
            with st.container(key="models-answer", horizontal=True, wrap=False, gap="xsmall"):
                _models(thread, "Next: find evidence, or check the source as a claim.")
    with st.container(gap="xsmall"):
        with guarded():
            if thread.error:
                raise thread.error
        _found(thread)


def source_card(thread: ThreadReading) -> None:
    """Where the source is absent, the earliest post stands in."""
    cascade = thread.cascade
    earliest = next((post for post in thread.shown.posts if not post.missing), cascade.source)
    st.html(thread_part("source", cascade, earliest, thread.names.get(earliest.user or "")))


def _source(thread: ThreadReading) -> None:
    source_card(thread)
    key = current_visitor().wholes.get(thread.opened.key)
    whole = open_thread(key) if key else None
    if whole and st.button("Back to the whole thread", icon=":material/arrow_back:"):
        go_to(whole)


def _not_yet(question: str, error: Exception | None) -> None:
    st.html(thread_part("undecided", question, "Could not be read" if error else "Reading…"))


def _replies(thread: ThreadReading) -> None:
    with st.container(key="replies-answer"):
        if thread.is_read:
            authorless = sum(not thread.posts[reply].user for reply in thread.stances)
            st.html(thread_part("replies", thread.prediction, thread.uncorrected, authorless))
        else:
            _not_yet("The replies", thread.error)


def _models(thread: ThreadReading, next_step: str) -> None:
    if thread.is_read:
        if thread.cascade.source.missing:
            next_step = "Next: open an export that holds the source, or write its claim yourself."
        st.html(thread_part("verdict", "The thread models", thread.prediction, next_step))
        with st.container(width=230):
            verdict.chart(thread.prediction.probabilities, small=True)
    else:
        _not_yet("The thread models", thread.error)


def _evidence(thread: ThreadReading, check: Outcome) -> None:
    cascade = thread.cascade
    past = [own for own in cascade.evidence if own.in_use and own.rating]
    answers = []
    # Several claims scroll in one place, so those that the evidence decides come first.
    for claim, found in sorted(check.latest or (), key=lambda own: not _deciding(own[1])):
        quoted = [(own, cascade.evidence[own.index]) for own in _deciding(found)]
        checks = [
            own
            for own in past
            if own.checked and own.checked.same_claim and own.checked.against == claim
        ]
        part = None if claim == cascade.wording else claim
        answers.append(thread_part("evidence", found, quoted, checks[:_PASSAGES_QUOTED], part))
    if answers:
        st.html(thread_part("one_or_several", answers))
    elif check.latest is None:
        _not_yet("The evidence", check.error)
    else:
        st.html(thread_part("undecided", "The evidence", "No claim is ticked"))
    if st.button("Edit the claim and evidence"):
        go_to(thread.opened, "claim")
    if check.error:
        raise check.error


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
