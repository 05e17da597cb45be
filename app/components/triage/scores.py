"""The verdicts against the given labels."""

from collections.abc import Sequence

import streamlit as st

from components.triage.rows import Row
from rumorcore.core.text.wording import counted
from rumorcore.exports.viz.charts import confusion_chart, reliability_chart

_NOUNS = {"cascade": "thread", "claim": "claim"}


def scores(rows: Sequence[Row], kind: str) -> None:
    """A case with no event of its own counts in its story."""
    pairs = [
        (row.case.model_copy(update={"event": row.case.event or row.story.title}), row.prediction)
        for row in rows
        if row.case and row.case.label and row.case.kind == kind and row.prediction and row.story
    ]
    if not pairs:
        return
    from rumorcore.training.labelled import score_predictions

    noun = _NOUNS[kind]
    st.subheader(f"The {noun}s' likeliest labels against yours", anchor=False)
    found = score_predictions(pairs)
    if found is None:
        st.info("None of the given labels is one of the model's classes.")
        return
    others = found["other_labels"]
    st.text(
        f"{counted(found['cases'], f'labelled {noun}')}: accuracy {found['accuracy']:.2f}, "
        f"macro-F1 {found['macro_f1']:.2f}, calibration error {found['calibration_error']:.2f}."
        + (f" Left out: {others:,} with other labels." if others else "")
    )
    matrix, calibration, events = st.columns(3)
    matrix.caption("Confusion matrix")
    matrix.altair_chart(confusion_chart(found["confusion"], found["labels"]))
    calibration.caption("Calibration")
    calibration.altair_chart(reliability_chart({f"these {noun}s": found["reliability"]}))
    events.caption("Errors by event")
    events.dataframe(sorted(found["by_event"], key=lambda row: -row["errors"]))
