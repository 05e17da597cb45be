"""A prediction, as every page shows it."""

from collections.abc import Mapping

import streamlit as st

from rumorcore.core import Prediction
from rumorcore.exports.viz.charts import probability_chart
from rumorcore.exports.viz.markup import part


def headline(prediction: Prediction) -> None:
    st.html(part("verdict", prediction))


def warnings(prediction: Prediction) -> None:
    if prediction.warnings:
        st.html(part("warnings", prediction))


def chart(probabilities: Mapping[str, float], small: bool = False) -> None:
    st.altair_chart(probability_chart(probabilities, small))


def in_brief(prediction: Prediction) -> str:
    if prediction.abstains:
        return prediction.headline
    return f"{prediction.headline} ({prediction.confidence:.0%})"
