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

if TYPE_CHECKING:
    from rumorcore.verify.predictor import Predictor

Table = tuple[Sequence[str], Sequence[Mapping[str, Any]]]


def of_stories(triage: Triage) -> None:
    def table() -> Table:
        rows = triage.analysis.checks().added_to_first(triage.stories).rows()
        return list(rows[0]), rows

    with st.container(horizontal=True):
        _both_formats("Stories", "stories", table)
        download_button(
            "Stories and accounts as GraphML", triage.stories.graphml, "stories.graphml"
        )


def of_table(predictor: "Predictor", rows: Sequence[Row]) -> None:
    from rumorcore.exports.tables import columns_of, row_of
    from rumorcore.verify.batch.streams import Outcome

    def table() -> Table:
        return [*columns_of(predictor), "error", "story_title"], [
            row_of(Outcome(row.case, row.result)) | {"story_title": row.story and row.story.title}
            for row in rows
        ]

    with st.container(horizontal=True):
        _both_formats("Download", "predictions", table)
        download_button(
            "Download as JSON Lines", lambda: "".join(map(_json_line, rows)), "predictions.jsonl"
        )
    st.caption("For a spreadsheet, take the xlsx: opening a CSV there rounds long ids.")


def of_labels(triage: Triage) -> None:
    given = {key: case.label for key, case in triage.cases.items() if case.label}
    if not given:
        return
    rows = labels.label_rows(list(triage.threads.values()), given, triage.stories)

    def cases() -> str:
        events = labels.events_of(triage.stories)
        labelled = (triage.cases[key].model_copy(update={"event": events[key]}) for key in given)
        return "".join(f"{case.to_json()}\n" for case in labelled)

    st.subheader("Your labels", anchor=False)
    with st.container(horizontal=True):
        _both_formats("Labels", "labels", lambda: (labels.COLUMNS, rows))
        download_button("The labelled cases as JSON Lines", cases, "labelled.jsonl")
    stories = len({triage.story_of[key].id for key in given})
    st.caption(
        f"{counted(len(given), 'label')} in {counted(stories, 'story')}, to train and score a "
        "model on. Each names its story as its event, so that no story is both taught and tested."
    )
    if left_out := len(given) - len(rows):
        st.warning(
            f"The table of labels leaves out {counted(left_out, 'case')} with no id or link of "
            "its own. The labelled cases hold them all."
        )


def _both_formats(label: str, name: str, table: Callable[[], Table]) -> None:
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
