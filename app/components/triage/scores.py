"""The user's labels: their downloads, and the verdicts against them."""

import streamlit as st

from components.triage import downloads
from components.triage.analysis import Triage
from rumorcore.core import Case, Prediction
from rumorcore.core.text.wording import counted
from rumorcore.exports.viz.charts import confusion_chart, reliability_chart

_NOUNS = {"cascade": "thread", "claim": "claim"}


def tab(triage: Triage) -> None:
    labelled = {name: case for name, case in triage.cases.items() if case.label}
    if not labelled:
        st.info("Label stories or threads in their rows, or add a table of labels to the files.")
        return
    verdicts = triage.verdicts
    downloads.of_labels(triage)
    for kind, noun in _NOUNS.items():
        if pairs := [
            (case.model_copy(update={"event": case.event or triage.story_of[name].title}), verdict)
            for name, case in labelled.items()
            if case.kind == kind and isinstance(verdict := verdicts[name], Prediction)
        ]:
            _scores(pairs, noun)


def _scores(pairs: list[tuple[Case, Prediction]], noun: str) -> None:
    from rumorcore.training.labelled import score_predictions

    st.subheader(f"The {noun}s' verdicts against your labels", anchor=False)
    found = score_predictions(pairs)
    if found is None:
        st.info("None of the given labels is one of the model's classes.")
        return
    others, labels = found["other_labels"], found["labels"]
    wrong, declined = (sum(row[own] for row in found["by_event"]) for own in ("wrong", "declined"))
    st.text(
        f"{counted(found['cases'], f'labelled {noun}')}: {found['cases'] - wrong - declined:,} "
        f"right, {wrong:,} wrong, and {declined:,} where the models cannot tell. If the most "
        f"probable class always counts: accuracy {found['accuracy']:.2f}, macro-F1 "
        f"{found['macro_f1']:.2f}, calibration error {found['calibration_error']:.2f}."
        + (f" Left out: {others:,} with other labels." if others else "")
    )
    matrix, calibration = st.columns(2)
    matrix.caption("Confusion matrix")
    matrix.altair_chart(confusion_chart(found["verdicts"], labels, [*labels, "cannot tell"]))
    calibration.caption("Calibration")
    calibration.altair_chart(reliability_chart({f"these {noun}s": found["reliability"]}))
    st.caption("Errors by event, or by story where a case has no event")
    titles = {"wrong": "Wrong", "declined": "Cannot tell", "cases": "Labelled", "event": "Event"}
    st.dataframe(found["by_event"], column_order=list(titles), column_config=titles)
