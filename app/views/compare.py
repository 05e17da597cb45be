from collections.abc import Iterator
from typing import TYPE_CHECKING

import streamlit as st
from components import findings, intake, models, verdict
from components.frame import guarded, progress
from components.graph import draw
from components.linked_views import ATTENTION_CAVEAT, heaviest, selection_of
from components.post_table import post_table
from components.scores import score_in_words
from components.selection import selected_post
from state.draft import current_draft, open_case
from state.study import Study, act_on, current_study

from rumorcore.schema import Claim, Prediction
from rumorcore.viz.networks import reply_tree

if TYPE_CHECKING:
    from rumorcore.predictor import Predictor

IN_A_ROW = 4
DIFFERENCES_LISTED = 15


def model_columns(
    predictor: "Predictor", prediction: Prediction, names: list[str]
) -> Iterator[str]:
    """Yields each name inside that model's column, under its probabilities."""
    width = min(len(names), IN_A_ROW)
    columns = [column for _ in range(0, len(names), width) for column in st.columns(width)]
    for column, name in zip(columns, names, strict=False):
        with column, st.container(border=True, gap="xsmall", height="stretch"):
            own = prediction.models[name]
            verdict.model_title(name, own)
            verdict.chart(own.probabilities)
            yield name
            st.text(score_in_words(predictor, name))


def agreement(prediction: Prediction) -> None:
    voters: dict[str, list[str]] = {}
    for name, own in prediction.models.items():
        voters.setdefault(own.label, []).append(name)
    votes = "; ".join(f"{label}: {', '.join(names)}" for label, names in voters.items())
    st.text("The models agree." if len(voters) == 1 else f"The models disagree. {votes}.")


def compare_cascade(study: Study, predictor: "Predictor") -> None:
    from rumorcore.threads.explanation import disagreements, on_posts

    prediction = study.prediction(predictor)
    stances = prediction.stances or {}
    verdict.headline(study.prediction(models.predictor()))
    agreement(prediction)
    views = {name: on_posts(study.weights(predictor, name)) for name in prediction.models}
    weightings = {name: own for name, own in views.items() if own}
    folded = study.folded(stances, heaviest(weightings.values()))
    names = sorted(views, key=lambda name: name not in weightings)
    legend: list[tuple[str, str]] = []
    for name in model_columns(predictor, prediction, names):
        if name in weightings:
            tree = reply_tree(study.cascade, folded, stances, weightings[name])
            legend, tree.legend = tree.legend, []
            draw(
                tree,
                f"compare-{study.key}-{names.index(name)}",
                selection_of(study),
                act_on,
                240,
            )
    st.caption(f"{'  '.join(' '.join(entry[:2]) for entry in legend)}. {ATTENTION_CAVEAT}")

    table, post = st.columns([9, 4])
    with post, st.container(border=True):
        selected_post(study, stances, folded)
    with table:
        st.subheader("Where they differ most", anchor=False)
        found = study.remembered("differences", lambda: disagreements(study.cascade, weightings))
        found = found[:DIFFERENCES_LISTED]
        ranks = {name: [round(100 * own[name]) for _, own in found] for name in weightings}
        post_table(study, "differences", [reply for reply, _ in found], ranks)
        st.caption("Each model's rank of the reply, from 0 (it weighs least) to 100 (most).")


def compare_claim(claim: Claim, predictor: "Predictor") -> None:
    st.text(claim.claim)
    with progress("Reading the evidence") as shown:
        prediction = predictor.predict(claim, shown)
    verdict.headline(models.predictor().predict(claim))
    agreement(prediction)
    for name in model_columns(predictor, prediction, list(prediction.models)):
        excerpts = None if name == "nli" else predictor.attention(claim, name)
        for index in findings.passages_in_use(claim):
            if excerpts is None:
                findings.bearing(claim, prediction, index)
            else:
                findings.attention(claim, excerpts, index)
    st.caption(findings.ATTENTION_LEGEND)


st.title("Compare models", anchor=False)
study, draft = current_study(), current_draft()
kinds = ["cascade"] * bool(study) + ["claim"] * draft.checking
latest = st.session_state.get("latest")
kind = latest if latest in kinds else next(iter(kinds), None)
if len(kinds) > 1:
    kind = st.radio(
        "Case",
        kinds,
        kinds.index(str(kind)),
        "The {}".format,
        horizontal=True,
        label_visibility="collapsed",
    )
with guarded():
    if kind == "cascade" and study:
        compare_cascade(study, models.every_model())
    elif kind == "claim":
        compare_claim(draft.as_claim(), models.every_model())
    else:
        st.info(
            "Open a cascade or check a claim first, and it follows you here. Or try an example."
        )
        if case := intake.example("cascade") or intake.example("claim"):
            open_case(case)
            st.rerun()
