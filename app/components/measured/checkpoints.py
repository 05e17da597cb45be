"""The models that this app runs, and their cards."""

import streamlit as st

from components import models
from components.scores import model_summary, model_title, score_in_words
from components.thread.markup import thread_part

_READS = {"cascade": "Threads", "claim": "Claims"}


def checkpoints() -> None:
    from rumorcore.models.checkpoints.card import model_card
    from rumorcore.models.checkpoints.store import STANCE_READER

    predictor = models.every_model()
    versions = predictor.versions(predictor.models)
    titles = {name: model_title(predictor, name) for name in [*predictor.models, STANCE_READER]}
    rows = [
        {
            "name": name,
            "title": titles[name],
            "reads": reads,
            "summary": model_summary(predictor, name),
            "score": score_in_words(predictor, name),
            "version": versions[name],
        }
        for kind, reads in _READS.items()
        for name in predictor.models_for(kind)
    ]
    st.html(thread_part("model_list", rows))
    name = st.selectbox("Model card of", titles, format_func=titles.__getitem__, width=320)
    with st.container(border=True):
        st.markdown(model_card(predictor.member(name).checkpoint.config, name).split("---\n", 2)[2])
