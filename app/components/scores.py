"""Measured scores, in words and in tables."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import mean
from typing import TYPE_CHECKING, Any

import pandas as pd
import streamlit as st

from components import models
from components.results import results

if TYPE_CHECKING:
    from rumorcore.verify.predictor import Predictor


def model_title(predictor: "Predictor", name: str) -> str:
    """A default's name in its paper. The host's own checkpoints keep theirs."""
    if name in models.own_checkpoints():
        return Path(name).name
    return name if name in predictor.language_models else predictor.member(name).network.title


def model_summary(predictor: "Predictor", name: str) -> str:
    if name in predictor.language_models:
        return "Is your own language model. It quotes the sentence that decides, and says why."
    return predictor.member(name).network.summary


def recorded_title(name: str) -> str:
    """For a model as the measured results name it, which may be a baseline or a blend."""
    defaults = models.predictor()
    return model_title(defaults, name) if name in defaults.models else name.capitalize()


def score_in_words(predictor: "Predictor", name: str) -> str:
    """The defaults of one kind are scored on the same cases, so their figures can be compared."""
    if name in models.own_checkpoints():
        scores = predictor.member(name).checkpoint.config.scores
        by_corpus = (f"{each['macro_f1']:.2f} on {corpus}" for corpus, each in scores.items())
        return f"Held-out macro-F1, on its own data: {', '.join(by_corpus)}."
    if name in predictor.models_for("cascade"):
        return _score_on_threads(name)
    return _score_on_claims(predictor, name)


def _score_on_threads(name: str) -> str:
    measured, question = results("cascades"), "veracity_f1"
    left_out = measured["left_out"][name]
    corpora = [corpus for corpus, scores in left_out.items() if question in scores]
    score, chance = (
        mean(by_corpus[corpus][question] for corpus in corpora)
        for by_corpus in (left_out, measured["chance"])
    )
    return f"Macro-F1 on rumors of a corpus left out: {score:.2f} (chance: {chance:.2f})."


def _score_on_claims(predictor: "Predictor", name: str) -> str:
    measured, member = results("claims"), predictor.member(name)
    reads_passages = member.network.gives == "bearings"
    if reads_passages and measured["digest"][:12] not in predictor.versions([name])[name]:
        return "It took no part in our measurements."
    # Both columns are from models that trained on nothing from the set's source.
    column = "left_out" if reads_passages else name
    sets = measured["sets"].values()
    score, chance = (mean(each[key] for each in sets) for key in (column, "chance"))
    return (
        f"On {len(sets)} sets that it never saw, it scored {score:.2f} of 1 (chance: {chance:.2f})."
    )


def model_in_words(predictor: "Predictor", name: str) -> str:
    """A sentence with its title and what it does."""
    summary = model_summary(predictor, name)
    return f"{model_title(predictor, name)} {summary[:1].lower()}{summary[1:]}"


def score_table(rows: Sequence[Mapping[str, Any]]) -> None:
    table = pd.DataFrame(rows)
    formats = {
        str(name): st.column_config.NumberColumn(format="%.2f")
        for name in table.select_dtypes("float")
    }
    st.dataframe(table, height="content", hide_index=True, column_config=formats, placeholder="")
