"""How well threads are read: first on a corpus that took no part in training."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from components.measured.calibration import calibration
from components.results import results
from components.scores import recorded_title, score_table
from components.trust import on_disputes, on_threads
from rumorcore.exports.viz.charts import against_chance_chart

ByModel = Mapping[str, Mapping[str, Mapping[str, Any]]]
"""Scores by model, and then by corpus."""

QUESTIONS = {"veracity_f1": "True, false or unverified", "rumor_f1": "Rumor or not"}
_TOGETHER = "ensemble"


def threads() -> None:
    measured = results("cascades")
    st.subheader("The thread models, on a corpus left out", anchor=False)
    st.markdown(on_threads())
    question = st.radio(
        "Question",
        QUESTIONS,
        format_func=QUESTIONS.__getitem__,
        horizontal=True,
        label_visibility="collapsed",
    )
    _left_out(measured, question)
    _disputes()
    _stances()
    _within_a_corpus(measured, question)
    calibration(measured["left_out"][_TOGETHER])


def _title(model: str) -> str:
    return "The models together" if model == _TOGETHER else recorded_title(model)


def _left_out(measured: Mapping[str, Any], question: str) -> None:
    left_out: ByModel = measured["left_out"]
    chance = {
        corpus: levels[question]
        for corpus, levels in measured["chance"].items()
        if question in levels and corpus in left_out[_TOGETHER]
    }
    scores = {
        corpus: {_title(model): left_out[model][corpus][question] for model in left_out}
        for corpus in chance
    }
    charted = [model for model in left_out if model == _TOGETHER or model.startswith("baseline")]
    named = measured["named"]["left_out"]["English"]
    chart, table = st.columns(2, gap="medium")
    with chart:
        marks = {
            corpus: {_title(model): by_model[_title(model)] for model in charted}
            for corpus, by_model in scores.items()
        }
        st.altair_chart(against_chance_chart(marks, chance, "Macro-F1"))
        st.caption(
            "Each corpus is scored by models that were trained, chosen and calibrated on the "
            "others. Macro-F1 runs from 0 to 1 and counts every label equally. Baseline is "
            "logistic regression on all that the networks read. The headline named a label for "
            f"{named['named']:,} of these {named['threads']:,} threads, {named['right']:,} of them "
            "rightly, and otherwise said that it cannot tell."
        )
    with table:
        rows = [
            {"Macro-F1": title} | {corpus: scores[corpus][title] for corpus in scores}
            for title in map(_title, left_out)
        ]
        score_table([rows[0], {"Macro-F1": "Chance"} | chance, *rows[1:]])


def _disputes() -> None:
    st.subheader("Disputed threads", anchor=False)
    st.markdown(on_disputes())
    score_table(
        [
            {
                "Corpus left out": corpus,
                "Threads": counts["threads"],
                "Disputed": counts["disputed"],
                "Of those, false": f"{counts['false_share']:.0%}",
                "Of those, true": f"{counts['true_share']:.0%}",
                "False threads that were disputed": f"{counts['false_caught']:.0%}",
            }
            for corpus, counts in results("dispute")["left_out"].items()
        ]
    )


def _stances() -> None:
    st.subheader("Reading each reply", anchor=False)
    score_table(
        [
            {
                "Held-out replies": results("stance")["titles"][name],
                "Replies": scores["cases"],
                "Macro-F1": scores["macro_f1"],
                "Chance": 1 / len(scores["f1"]),
                "F1 on denials": scores["f1"]["deny"],
                "Denials found that are real": f"{scores['precision']['deny']:.0%}",
            }
            for name, scores in results("stance")["scores"].items()
        ]
    )
    st.caption("Model-written replies are clearer than real ones, and flatter the reader.")


def _within_a_corpus(measured: Mapping[str, ByModel], question: str) -> None:
    st.subheader(f"Within a known corpus: {QUESTIONS[question].lower()}", anchor=False)
    rows = []
    for model, by_corpus in measured["unseen"].items():
        row: dict[str, Any] = {"Macro-F1": _title(model)}
        for corpus, scores in by_corpus.items():
            if question in scores:
                row[f"{corpus}, new stories"] = scores[question]
                low, high = scores[f"{question}_interval"]
                row[f"95% interval ({corpus})"] = f"{low:.2f} to {high:.2f}"
        rows.append(row)
    score_table(rows)
    st.caption(
        "Your own threads may be more like a corpus left out. weibo is in Chinese, and the others "
        "are in English."
    )
