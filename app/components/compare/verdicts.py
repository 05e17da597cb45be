"""The app's own verdict, and each model's beside it."""

from typing import TYPE_CHECKING

import streamlit as st

from components import verdict
from components.scores import model_summary, model_title, score_in_words
from components.thread.markup import thread_part
from rumorcore.core import Prediction
from rumorcore.core.prediction import ModelVerdict
from rumorcore.exports.viz.markup import part

if TYPE_CHECKING:
    from rumorcore.verify.predictor import Predictor


def heading(together: Prediction, each: Prediction, predictor: "Predictor") -> None:
    """`together` is the default models' verdict, and `each` holds every model on offer."""
    st.html(thread_part("verdict", "The default models", together))
    st.text(agreement(each, predictor))


def agreement(prediction: Prediction, predictor: "Predictor") -> str:
    """Only models that have the same labels are compared."""
    groups: dict[frozenset[str], dict[str, list[str]]] = {}
    for name, alone in prediction.models.items():
        votes = groups.setdefault(frozenset(alone.probabilities), {})
        votes.setdefault(_likeliest(alone), []).append(model_title(predictor, name))
    sentences = []
    for votes in groups.values():
        said = "; ".join(f"{label} ({', '.join(names)})" for label, names in votes.items())
        if len(votes) > 1:
            sentences.append(f"The likeliest label differs: {said}.")
        elif sum(map(len, votes.values())) > 1:
            sentences.append(f"They agree on the likeliest label: {said}.")
        else:
            sentences.append(f"With labels of its own: {said}.")
    return " ".join(sentences)


def model_header(predictor: "Predictor", prediction: Prediction, name: str) -> None:
    alone = prediction.models[name]
    words, chart = st.columns([3, 2], gap="xsmall")
    title, summary = model_title(predictor, name), model_summary(predictor, name)
    score = score_in_words(predictor, name)
    words.html(part("model_title", title, summary, _likeliest(alone), alone.probabilities, score))
    with chart:
        verdict.chart(alone.probabilities, small=True)


def _likeliest(alone: ModelVerdict) -> str:
    """The chart's longest bar. `label` can differ: it first sets non-rumor against all others."""
    return max(alone.probabilities, key=alone.probabilities.__getitem__)
