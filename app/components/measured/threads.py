"""How well threads are read."""

from typing import Any

import streamlit as st

from components.measured.calibration import calibration
from components.results import results
from components.scores import score_table

QUESTIONS = {
    "rumor_f1": "Rumor or not",
    "veracity_f1": "True, false or unverified, among rumors",
    "macro_f1": "All four labels",
}


def threads() -> None:
    measured = results("cascades")
    question = st.radio(
        "Macro-F1 of", QUESTIONS, format_func=QUESTIONS.__getitem__, horizontal=True
    )
    rows = []
    for model, by_corpus in measured["unseen"].items():
        row: dict[str, Any] = {"Model": model}
        for corpus, scores in by_corpus.items():
            row[f"{corpus}, unseen events"] = scores[question]
            row[f"95% interval ({corpus})"] = "{:.2f} to {:.2f}".format(
                *scores[f"{question}_interval"]
            )
            row[f"{corpus}, seen events"] = measured["seen"][model][corpus][question]
        rows.append(row)
    score_table(rows)
    st.caption(
        "Your thread is always an unseen event. On seen events a model can recognise the story, "
        "which is why papers' scores are so much higher. The baseline is logistic regression."
    )
    stance = results("stance")["scores"]
    calibration(measured["unseen"]["ensemble"])
    st.caption(
        f"Reply stance on unseen events: macro-F1 {stance['macro_f1']:.2f}. Of the possible "
        f"denials, {stance['precision']['deny']:.0%} are real ones."
    )
