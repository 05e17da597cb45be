"""How well claims are read."""

import streamlit as st

from components.measured.calibration import calibration
from components.results import results
from components.scores import score_table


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
    calibration({name: own["combined"] for name, own in measured["scores"].items()})
