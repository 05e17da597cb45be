from statistics import mean
from typing import Any

import streamlit as st
from components import models
from components.frame import guarded
from components.results import results
from components.scores import score_in_words, score_table

from rumorcore.viz.charts import early_detection_chart, reliability_chart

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
    calibration("threads", measured["unseen"]["ensemble"])
    st.caption(
        f"Reply stance on unseen events: macro-F1 {stance['macro_f1']:.2f}. Of the possible "
        f"denials, {stance['precision']['deny']:.0%} are real ones."
    )


def claims() -> None:
    measured = results("claims")
    score_table(
        [
            {
                "Claims": name,
                "Model": model,
                "Accuracy, true against false": scores["true_or_false"],
                "Accuracy, with unverified as an answer": scores["accuracy"],
            }
            for name, by_model in measured["scores"].items()
            for model, scores in by_model.items()
        ]
    )
    st.caption(
        f"Given another claim's evidence, {measured['mismatched']['conclusive']:.0%} of verdicts "
        "were a conclusive true or false. nli was trained on FEVER, which may flatter it there."
    )
    calibration("claims", {name: own["combined"] for name, own in measured["scores"].items()})


def calibration(kind: str, scores: dict[str, Any]) -> None:
    st.subheader(f"Do the probabilities for {kind} mean what they say?", anchor=False)
    chart, words = st.columns(2)
    chart.altair_chart(
        reliability_chart({name: own["reliability"] for name, own in scores.items()})
    )
    errors = ", ".join(f"{own['calibration_error']:.3f} on {name}" for name, own in scores.items())
    words.write(
        "On the dashed line, a verdict given at 60% is right 6 times in 10. Larger marks hold more "
        f"cases. The expected calibration error is {errors}."
    )


def papers() -> None:
    studies = results("papers")["studies"]
    score_table(
        [
            {
                "Corpus": study["corpus"],
                "Input": study["recipe"],
                "Folds": study["folds"],
                "Model": model,
                "Accuracy": mean(scores["by_fold"]["accuracy"]),
                "Baseline's": mean(study["models"]["baseline"]["by_fold"]["accuracy"]),
                "Macro-F1": mean(scores["by_fold"]["macro_f1"]),
                "Baseline's macro-F1": mean(study["models"]["baseline"]["by_fold"]["macro_f1"]),
            }
            for study in studies.values()
            for model, scores in study["models"].items()
            if model != "baseline"
        ]
    )
    st.caption("Means of five folds, trained with the papers' recipes. These are not the defaults.")
    st.subheader("Early detection", anchor=False)
    curves = (("twitter15", "posts"), ("twitter16", "posts"), ("pheme", "minutes"))
    for column, (name, unit) in zip(st.columns(3), curves, strict=True):
        by_model = {model: own["early"][unit] for model, own in studies[name]["models"].items()}
        column.altair_chart(early_detection_chart(by_model, f"{name}: {unit} seen"))


def checkpoints() -> None:
    from rumorcore.checkpoints.card import model_card

    predictor = models.every_model()
    score_table(
        [
            {
                "Model": name,
                "Reads": "claims" if name in predictor.models_for("claim") else "cascades",
                "Version": version,
                "Score": score_in_words(predictor, name),
            }
            for name, version in predictor.versions(predictor.models).items()
        ]
    )
    name = st.selectbox(
        "Model card of", [name for name in predictor.models if name != "nli"], width=320
    )
    with st.container(border=True):
        st.markdown(model_card(predictor.member(name).checkpoint.config, name).split("---\n", 2)[2])


st.title("Models", anchor=False)
TABS = {
    "Threads": threads,
    "Claims": claims,
    "The papers' splits": papers,
    "Checkpoints in use": checkpoints,
}
for tab, show in zip(
    st.tabs(list(TABS), key="models-tab", on_change="rerun"), TABS.values(), strict=True
):
    if tab.open:
        with tab, guarded():
            show()
