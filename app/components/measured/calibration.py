"""Whether the probabilities match how often verdicts were right."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from rumorcore.exports.viz.charts import reliability_chart


def calibration(by_data: Mapping[str, Mapping[str, Any]]) -> None:
    st.subheader("Do the probabilities mean what they say?", anchor=False)
    chart, words = st.columns(2)
    chart.altair_chart(
        reliability_chart({name: scores["reliability"] for name, scores in by_data.items()})
    )
    errors = (f"{scores['calibration_error']:.3f} on {name}" for name, scores in by_data.items())
    words.write(
        "On the dashed line, a verdict given at 60% is right 6 times in 10. Larger marks hold more "
        f"cases. The expected calibration error is {', '.join(errors)}."
    )
