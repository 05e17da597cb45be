"""What a visitor takes away from Triage. Each file is made when its button is clicked."""

import json
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import streamlit as st

from components.download_button import download_button
from components.triage.analysis import Triage
from components.triage.rows import Row
from rumorcore.core.text.wording import counted
from rumorcore.exports import labels
from rumorcore.exports.workbook import workbook
from rumorcore.ingest import Failure
from rumorcore.ingest.tables.labels import THREAD_KEY

if TYPE_CHECKING:
    from rumorcore.verify.predictor import Predictor

Table = tuple[Sequence[str], Sequence[Mapping[str, Any]]]


def of_stories(triage: Triage) -> None:
    def table() -> Table:
        rows = triage.checks.added_to_first(triage.stories).rows()
        return list(rows[0]), rows

    with st.container(horizontal=True):
        both_formats("Stories", "stories", table)
        download_button(
            "Stories and accounts as GraphML", triage.stories.graphml, "stories.graphml"
        )


def of_table(predictor: "Predictor", rows: Sequence[Row]) -> None:
    from rumorcore.exports.tables import columns_of, row_of
    from rumorcore.verify.batch.streams import Outcome

    def table() -> Table:
        return [*columns_of(predictor), "error", "story_title", THREAD_KEY], [
            row_of(Outcome(row.case, row.result))
            | {"story_title": row.story and row.story.title, THREAD_KEY: row.key}
            for row in rows
        ]

    with st.container(horizontal=True):
        both_formats("Download", "predictions", table)
        download_button(
            "Download as JSON Lines", lambda: "".join(map(_json_line, rows)), "predictions.jsonl"
        )
    st.caption("For a spreadsheet, take the xlsx: opening a CSV there rounds long ids.")


def of_labels(triage: Triage) -> None:
    given = labels.with_events(triage.cases, triage.stories)
    with st.container(horizontal=True):
        both_formats("Labels", "labels", lambda: (labels.COLUMNS, labels.label_rows(given)))
        download_button(
            "The labelled cases as JSON Lines",
            lambda: "".join(f"{case.to_json()}\n" for case in given),
            "labelled.jsonl",
        )
    stories = counted(len({case.event for case in given}), "story")
    st.caption(
        f"{counted(len(given), 'label')} in {stories}, to train and score a model on. Each names "
        "its story as its event, so that no story is both taught and tested."
    )


def both_formats(label: str, name: str, table: Callable[[], Table]) -> None:
    def as_csv() -> str:
        from rumorcore.exports.tables import csv_line

        columns, rows = table()
        lines = [columns, *(map(row.get, columns) for row in rows)]
        return "\ufeff" + "".join(map(csv_line, lines))

    download_button(f"{label} as xlsx", lambda: workbook(name.title(), *table()), f"{name}.xlsx")
    download_button(f"{label} as CSV", as_csv, f"{name}.csv")


def _json_line(row: Row) -> str:
    if isinstance(row.result, Failure):
        return json.dumps({"id": row.result.place, "error": str(row.result.error)}) + "\n"
    return row.result.to_json() + "\n"
