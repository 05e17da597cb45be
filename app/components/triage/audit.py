"""Check the machine on my data: a blind sample of replies, labelled by keyboard."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd
import streamlit as st

from components.fields import field
from components.frame import progress
from components.triage import downloads
from components.triage.analysis import Triage
from rumorcore.core.text.wording import counted
from rumorcore.service import audit
from rumorcore.stories.audit import (
    STANCES,
    Audit,
    Estimate,
    Reply,
    audit_of,
    krippendorff_alpha,
    replies_in,
    sample_of,
    stances_given,
)

_JS, _CSS, _HTML = (
    Path(__file__).with_suffix(ending).read_text("utf-8") for ending in (".js", ".css", ".html")
)
_SHOWN_CHARACTERS = 3_000


def tab(triage: Triage) -> None:
    finder, opened = triage.finder, triage.opened

    def read() -> list[Reply]:
        with progress("Reading the replies") as shown:
            finder.stances.read_replies(finder.threads, shown)
        return replies_in(finder.threads, finder.stances.replies)

    with st.container():
        replies = triage.latest("replies", finder, read)
    if not replies:
        st.info("No post here is marked as a reply, so there is no stance to check.")
        return
    st.caption(
        "Label a sample of replies without seeing the machine's answers, to learn how well it "
        "reads your data. A colleague who gives another name gets the same sample."
    )
    with st.container(horizontal=True):
        st.text_input("Coder's name", width=260, **triage.bound("coder"))
        field(
            st.selectbox,
            "Replies to label",
            triage.key("sample"),
            size := audit.size_of(opened.collection),
            lambda size: opened.change(audit.with_size, size),
            options=audit.SIZES,
            width=160,
        )
    sample = triage.latest("sample", (finder, size), lambda: sample_of(replies, size))
    with st.container():
        if coder := audit.coder_named(opened.collection, triage.view.coder):
            _card(triage, sample, coder)
    labels = audit.labels_of(opened.collection)
    done = {name: sum(reply.key in own for reply in sample) for name, own in labels.items()}
    if not any(reply.key in own for own in labels.values() for reply in replies):
        return
    st.text("; ".join(f"{name}: {count:,} of {len(sample):,}" for name, count in done.items()))
    # Figures that moved with each label would give the machine's answers away.
    is_blind = done.get(coder, 0) < len(sample) and bool(coder)
    if is_blind and not st.toggle("Show the results so far", key=triage.key(f"peek-{coder}")):
        return
    _results(audit_of(replies, sample, labels))
    units = [stances_given(reply, labels) for reply in replies]
    if (alpha := krippendorff_alpha(units)) is not None:
        shared = counted(sum(len(unit) > 1 for unit in units), "reply")
        st.markdown(f"**Krippendorff's alpha: {alpha:.2f}**, on {shared} that coders share.")
    with downloads.row(triage):
        downloads.formats(
            "Stances",
            "stances",
            lambda: audit.label_table(replies, labels, downloads.mask_of(triage)),
        )
    st.caption(
        "`rumorcore train stance YOUR_FILES --labels stances.csv --out DIR` learns from them."
    )


def _card(triage: Triage, sample: Sequence[Reply], coder: str) -> None:
    key, keys = triage.key(f"card-{coder}"), {reply.key for reply in sample}

    def received() -> None:
        sent = (st.session_state[key].get("sent") or {}).get("labels", {})
        if stances := {reply: stance for reply, stance in sent.items() if reply in keys}:
            triage.opened.change(audit.with_labels, coder, stances)

    data = {
        "name": f"{triage.opened.key}/{coder}",
        "replies": list(map(_in_context, sample)),
        "labels": audit.labels_of(triage.opened.collection).get(coder, {}),
    }
    card = st.components.v2.component("coding", html=_HTML, css=_CSS, js=_JS)
    card(key=key, data=data, on_sent_change=received)


def _in_context(reply: Reply) -> dict[str, str]:
    source = reply.thread.source
    parent = next((own for own in reply.thread.replies if own.id == reply.post.parent), None)
    texts = {
        "source": source.full_text or "(The source post is not in the file.)",
        "parent": parent.full_text if parent else "",
        "reply": reply.post.full_text,
    }
    return {"key": reply.key} | {name: text[:_SHOWN_CHARACTERS] for name, text in texts.items()}


def _results(found: Audit | None) -> None:
    if found is None:
        st.info("Label a few more: there are too few to estimate anything.")
        return
    st.markdown(
        f"**Denials: {_percent(found.denials)}** of all {counted(found.replies, 'reply')}, "
        f"judging by the {found.labelled:,} that are labelled. "
        f"The machine read {found.read_as_denials:.0%}."
    )
    columns = {"Precision": found.precision, "Recall": found.recall}
    rows = {name: [_percent(own[stance]) for stance in STANCES] for name, own in columns.items()}
    st.table(pd.DataFrame(rows, index=pd.Index(STANCES, name="Stance")))
    st.caption(
        "Precision: of the replies that the machine read so, the share that you did too. Recall: "
        "of those that you would label so, the share that it found. In brackets, 95% intervals."
    )


def _percent(estimate: Estimate | None) -> str:
    return "{:.0%} ({:.0%} to {:.0%})".format(*estimate) if estimate else "none to judge by"
