"""The four published models, trained and scored as in their papers."""

from statistics import mean

import streamlit as st

from components.results import results
from components.scores import recorded_title, score_table
from rumorcore.exports.viz.charts import early_detection_chart

_UNITS = {"posts": "Posts seen", "minutes": "Minutes after the source"}
_CURVES = (("twitter15", "posts"), ("twitter16", "posts"), ("pheme", "minutes"))


def papers() -> None:
    studies = results("papers")["studies"]
    st.write(
        "These are means of five folds, trained with the papers' recipes and not the defaults'. "
        "Where folds are random, a model can recognise a story that it trained on, so expect less "
        "on your own cases. Each is set beside logistic regression on the same input."
    )
    score_table(
        [
            {
                "Corpus": study["corpus"],
                "Input": study["recipe"],
                "Folds": study["folds"],
                "Model": recorded_title(model),
                "Accuracy": mean(scores["by_fold"]["accuracy"]),
                "Regression's": mean(study["models"]["baseline"]["by_fold"]["accuracy"]),
                "Macro-F1": mean(scores["by_fold"]["macro_f1"]),
                "Regression's macro-F1": mean(study["models"]["baseline"]["by_fold"]["macro_f1"]),
            }
            for study in studies.values()
            for model, scores in study["models"].items()
            if model != "baseline"
        ]
    )
    st.subheader("Early detection", anchor=False)
    for column, (name, unit) in zip(st.columns(len(_CURVES)), _CURVES, strict=True):
        curves = {
            recorded_title(model): scores["early"][unit]
            for model, scores in studies[name]["models"].items()
        }
        column.altair_chart(early_detection_chart(curves, f"{_UNITS[unit]} ({name})"))
