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
    """Models are compared where one's labels are all among the other's."""
    groups: dict[frozenset[str], dict[str, list[str]]] = {}
    label_sets = [frozenset(alone.probabilities) for alone in prediction.models.values()]
    for (name, alone), labels in zip(prediction.models.items(), label_sets, strict=True):
        votes = groups.setdefault(max(filter(labels.issubset, label_sets), key=len), {})
        votes.setdefault(_likeliest(alone), []).append(model_title(predictor, name))
    sentences = []
    for votes in groups.values():
        said = "; ".join(f"{label} ({', '.join(names)})" for label, names in votes.items())
        if len(votes) > 1:
            sentences.append(f"The models disagree on the likeliest label: {said}.")
        elif sum(map(len, votes.values())) > 1:
            sentences.append(f"The models agree on the likeliest label: {said}.")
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
