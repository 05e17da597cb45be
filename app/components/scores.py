"""Measured scores, in words and in tables."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import pandas as pd
import streamlit as st

from components.results import results

if TYPE_CHECKING:
    from rumorcore.predictor import Predictor


def score_in_words(predictor: "Predictor", name: str) -> str:
    if name == "nli":
        measured = results("claims")
        if predictor.versions([name])[name] != measured["nli"]:
            return "This inference model's accuracy is unmeasured."
        own = (f"{s['nli']['true_or_false']:.2f} on {c}" for c, s in measured["scores"].items())
        return f"Accuracy, true against false: {', '.join(own)}."
    scores = predictor.member(name).checkpoint.config.scores
    own = (f"{measures['macro_f1']:.2f} on {corpus}" for corpus, measures in scores.items())
    return f"Held-out macro-F1: {', '.join(own)}."


def score_table(rows: Sequence[Mapping[str, Any]]) -> None:
    table = pd.DataFrame(rows)
    formats = {
        str(name): st.column_config.NumberColumn(format="%.3f")
        for name in table.select_dtypes("float")
    }
    formats["Model"] = st.column_config.TextColumn(width=170)
    st.dataframe(table, height="content", hide_index=True, column_config=formats, placeholder="")
