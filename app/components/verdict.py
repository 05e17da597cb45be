"""A prediction, as every page shows it."""

from collections.abc import Mapping

import streamlit as st

from rumorcore.schema import Prediction
from rumorcore.schema.prediction import ModelVerdict
from rumorcore.viz.charts import probability_chart
from rumorcore.viz.markup import part


def headline(prediction: Prediction) -> None:
    st.html(part("verdict", prediction))


def warnings(prediction: Prediction) -> None:
    if prediction.warnings:
        st.html(part("warnings", prediction))


def model_title(name: str, own: ModelVerdict) -> None:
    st.html(part("model_title", name, own))


def chart(probabilities: Mapping[str, float]) -> None:
    st.altair_chart(probability_chart(probabilities))


def in_brief(prediction: Prediction) -> str:
    return f"{prediction.headline} ({prediction.confidence:.0%})"
