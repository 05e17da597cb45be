from typing import TYPE_CHECKING

import pandas as pd
import streamlit as st
from components import intake, models
from components.exports import download
from components.frame import guarded
from components.intake import Intake
from components.navigation import go_to
from state.workload import Workload, json_line

from rumorcore import examples
from rumorcore.readers import Upload
from rumorcore.readers.tables.labels import LabelTable
from rumorcore.schema import Prediction
from rumorcore.viz.charts import confusion_chart, reliability_chart

if TYPE_CHECKING:
    from rumorcore.batch.streams import Outcome

FAILED = "(failed)"
SHOWN = (
    "id",
    "text",
    "label",
    "confidence",
    "conclusive",
    "given_label",
    "event",
    "warnings",
    "error",
)


def start(fresh: Intake | None) -> None:
    if fresh:
        st.session_state["workload"] = Workload(fresh)
        st.rerun()


def with_labels(outcomes: list["Outcome"], upload: Upload | None) -> list["Outcome"]:
    if upload:
        with guarded():
            table = LabelTable.read(upload)
            outcomes = [own._replace(case=own.case and table.apply(own.case)) for own in outcomes]
            for note in table.notes():
                st.text(note)
    return outcomes


def show_table(outcomes: list["Outcome"], columns: list[str], key: str) -> None:
    from rumorcore.exports.tables import csv_line, row_of

    rows = [row_of(outcome) for outcome in outcomes]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        words = st.text_input("Search the text, id or event").casefold().strip()
        wanted = st.multiselect("Verdict", sorted({row.get("label", FAILED) for row in rows}))
        conclusive = st.toggle("Conclusive only")
    kept = [
        at
        for at, row in enumerate(rows)
        if any(words in (row.get(name) or "").casefold() for name in ("text", "id", "event"))
        and (not wanted or row.get("label", FAILED) in wanted)
        and (row.get("conclusive") or not conclusive)
    ]
    buttons = st.container(horizontal=True, vertical_alignment="center")
    table = pd.DataFrame([rows[at] for at in kept]).dropna(axis=1, how="all")
    chosen = st.dataframe(
        table,
        hide_index=True,
        column_order=[*SHOWN, *(name for name in columns if name.startswith("p("))],
        column_config={
            "id": st.column_config.TextColumn(width="small"),
            "text": st.column_config.TextColumn(width="large"),
            "confidence": st.column_config.ProgressColumn(
                format="percent", min_value=0, max_value=1
            ),
        },
        key=f"rows-{key}-{hash(tuple(kept))}",
        on_select="rerun",
        selection_mode=["single-row", "single-cell"],
        placeholder="",
    )["selection"]
    picked = [*chosen["rows"], *(row for row, _ in chosen["cells"])]
    case = outcomes[kept[picked[0]]].case if picked else None
    with buttons:
        if st.button("Open the selected case", type="primary", disabled=not case) and case:
            st.session_state.pop(f"{case.kind}-intake", None)
            go_to(case)
        columns = [*columns, "error"]
        download(
            "Download as CSV",
            lambda: (
                "\ufeff"
                + "".join(map(csv_line, [columns, *(map(rows[at].get, columns) for at in kept)]))
            ),
            "predictions.csv",
            "text/csv",
        )
        download(
            "Download as JSON Lines",
            lambda: "".join(json_line(outcomes[at].result) for at in kept),
            "predictions.jsonl",
            "application/jsonl",
        )
        st.caption(f"{len(kept):,} of {len(rows):,} rows")


def show_scores(outcomes: list["Outcome"], kind: str) -> None:
    pairs = [
        (case, result)
        for case, result in outcomes
        if case and case.label and case.kind == kind and isinstance(result, Prediction)
    ]
    if not pairs:
        return
    from rumorcore.training.labelled import score_predictions

    st.subheader(f"The {kind}s against their labels", anchor=False)
    scores = score_predictions(pairs)
    if scores is None:
        st.info("None of the given labels is one of the model's classes.")
        return
    st.text(
        f"{scores['cases']:,} labelled case(s): accuracy {scores['accuracy']:.2f}, macro-F1 "
        f"{scores['macro_f1']:.2f}, calibration error {scores['calibration_error']:.2f}."
        + f" {scores['other_labels']:,} with other labels are left out."
        * bool(scores["other_labels"])
    )
    matrix, calibration, events = st.columns(3)
    matrix.caption("Confusion matrix")
    matrix.altair_chart(confusion_chart(scores["confusion"], scores["labels"]))
    calibration.caption("Calibration")
    calibration.altair_chart(reliability_chart({f"these {kind}s": scores["reliability"]}))
    events.caption("Errors by event")
    events.dataframe(sorted(scores["by_event"], key=lambda row: -row["errors"]))


st.title("Triage", anchor=False)
workload: Workload | None = st.session_state.get("workload")
files, labels = st.columns(2)
with files:
    start(intake.uploaded("Upload many cases", "triage-files", "Any readable files, or a zip."))
with labels:
    about = "A table with the columns id (or url) and label, and optionally event."
    if file := st.file_uploader(
        "Labels (optional)", help=about, on_change=st.session_state.pop, args=("labels", None)
    ):
        st.session_state["labels"] = intake.as_upload(file)
if not workload:
    st.info("Each thread or claim becomes a row, which you can sort, filter, open and download.")
    if st.button("Try the invented examples"):
        paths = [examples.path_of(name) for titles in examples.TITLES.values() for name in titles]
        start(Intake.of([Upload(path.name, path.read_bytes()) for path in paths]))
    st.stop()

start(intake.mended(workload.intake))
st.text(" ".join(workload.intake.notes))
with guarded():
    from rumorcore.exports.tables import columns_of

    kinds = {case.kind for case in workload.intake.cases}
    names = [name for kind in sorted(kinds) for name in models.chosen(kind).models_for(kind)]
    predictor = models.predictor(*names)
    outcomes = with_labels(workload.outcomes(predictor), st.session_state.get("labels"))
    show_table(outcomes, columns_of(predictor), workload.intake.key)
    for kind in sorted(kinds):
        show_scores(outcomes, kind)
