"""How well claims are read: first on a kind of evidence that took no part in training."""

import streamlit as st

from components.measured.calibration import calibration
from components.results import results
from components.scores import score_table
from components.trust import on_claims
from rumorcore.exports.viz.charts import against_chance_chart

_MEASURES = {
    "macro_f1": "macro-F1",
    "accuracy": "accuracy",
    "balanced_accuracy": "balanced accuracy",
}
_COLUMNS = {"left_out": "Set left out", "held_out": "Claims held out", "get": "GET alone"}


def claims() -> None:
    measured = results("claims")
    sets = {
        f"{scores['title']} ({_MEASURES[scores['measure']]})": scores
        for scores in measured["sets"].values()
    }
    marks = {
        title: {words: scores[key] for key, words in _COLUMNS.items() if scores[key] is not None}
        for title, scores in sets.items()
    }
    chance = {title: scores["chance"] for title, scores in sets.items()}
    st.subheader("The evidence reader, on a set left out", anchor=False)
    chart, words = st.columns([2, 1], gap="medium")
    chart.altair_chart(against_chance_chart(marks, chance, "Score"))
    words.markdown(on_claims())
    words.caption(
        "With a set left out, the reader trained on nothing from that source, as is so for your "
        "evidence. With claims held out, it trained on the set's other claims. GET, the word-graph "
        "model, is scored on the same cases."
    )
    score_table(
        [
            {"Claims": title, "Cases": scores["cases"], "Chance": scores["chance"]}
            | {words: scores[key] for key, words in _COLUMNS.items()}
            | {"Conclusive and right": "{right:,} of {cases:,}".format(**scores["when_sure"])}
            for title, scores in sets.items()
        ]
    )
    calibration({"real claims, from sets left out": measured})
