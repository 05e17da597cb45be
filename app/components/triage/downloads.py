"""What a visitor takes away from Triage. Each file is made when its button is clicked."""

from collections.abc import Callable, Sequence
from functools import partial

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from components.download_button import download_button
from components.fields import field
from components.pseudonyms import SWITCH, masked_details
from components.triage.analysis import Triage
from components.triage.rows import Row
from rumorcore.core.text.wording import counted
from rumorcore.exports import labels
from rumorcore.exports.files import as_file
from rumorcore.exports.pseudonyms import Pseudonyms
from rumorcore.exports.tables import Dataset, Listed, Result, verdict_lines, verdict_table
from rumorcore.service import collections
from rumorcore.stories.collection import Stories
from rumorcore.stories.threads import Thread

_FORMATS = {"xlsx": "xlsx", "csv": "CSV", "parquet": "Parquet"}


def mask_of(triage: Triage) -> Pseudonyms | None:
    if (choices := collections.masking_of(triage.opened.collection)) is None:
        return None
    cases = list(triage.cases.values())
    inputs = (triage.finder, choices, [(case.label, case.event) for case in cases])
    return triage.latest("mask", inputs, partial(Pseudonyms, cases, choices))


def dataset(
    triage: Triage, results: Sequence[Result] | None = None, stories: Stories | None = None
) -> Dataset:
    """The collection as it is exported. Every download starts from this."""
    from rumorcore.service import datasets

    cases = list(triage.cases.values())
    return datasets.dataset(cases, results, stories or triage.stories, mask_of(triage))


def row(triage: Triage) -> DeltaGenerator:
    """The switch for pseudonyms, and then a place for download buttons."""
    opened = triage.opened
    with st.container():
        is_on = collections.masking_of(opened.collection) is not None
        switch = partial(opened.change, collections.with_pseudonyms)
        field(st.toggle, SWITCH, triage.key("pseudonyms"), is_on, switch)
        if mask := mask_of(triage):
            choose = partial(opened.change, collections.with_masking)
            masked_details(mask.details, opened.key, choose)
    return st.container(horizontal=True)


def formats(label: str, name: str, table: Callable[[], pd.DataFrame]) -> None:
    def make(style: str) -> bytes:
        return as_file(table(), style, name.title())

    for style in ("xlsx", "csv"):
        download_button(f"{label} as {_FORMATS[style]}", partial(make, style), f"{name}.{style}")


def of_stories(triage: Triage) -> None:
    def checked() -> Stories:
        return dataset(triage, stories=triage.checks.added_to_first(triage.stories)).stories

    with row(triage):
        formats("Stories", "stories", lambda: checked().table().convert_dtypes())
        download_button(
            "Stories and accounts as GraphML",
            lambda: dataset(triage).stories.graphml(),
            "stories.graphml",
        )


def of_table(triage: Triage, rows: Sequence[Row]) -> None:
    from rumorcore.service import datasets

    verdicts = triage.verdicts

    def whole() -> Dataset:
        return dataset(triage, [verdicts[name] for name in triage.cases])

    def listed() -> list[Listed]:
        wanted = [own.name if own.case else own.result for own in rows]
        return datasets.listed(whole(), list(triage.cases), wanted)

    def tables(style: str) -> bytes:
        threshold = collections.threshold_of(triage.opened.collection)
        made = datasets.tables_in(whole(), triage.predictor, {"story threshold": threshold})
        return made.xlsx() if style == "xlsx" else made.zip(style)

    with row(triage):
        formats("Download", "predictions", lambda: verdict_table(listed()))
        download_button(
            "Download as JSON Lines", lambda: verdict_lines(listed()), "predictions.jsonl"
        )
    st.caption(
        "Those hold the rows above. These hold every thread, post, account, reply and passage, "
        "with a data dictionary. For a spreadsheet take xlsx: a CSV's long ids get rounded."
    )
    with st.container(horizontal=True):
        for style, title in _FORMATS.items():
            name = "tables.xlsx" if style == "xlsx" else f"tables-{style}.zip"
            download_button(f"All tables as {title}", partial(tables, style), name)


def of_labels(triage: Triage) -> None:
    def given() -> list[Thread]:
        data = dataset(triage)
        return labels.with_events(data.threads, data.stories)

    with row(triage):
        formats("Labels", "labels", lambda: labels.label_table(given()))
        download_button(
            "The labelled cases as JSON Lines",
            lambda: "".join(f"{thread.case.to_json()}\n" for thread in given()),
            "labelled.jsonl",
        )
    stories = [triage.story_of[name].id for name, case in triage.cases.items() if case.label]
    st.caption(
        f"{counted(len(stories), 'label')} in {counted(len(set(stories)), 'story')}, to train and "
        "score a model on. Each names its story as its event, so that no story is both taught and "
        "tested."
    )
