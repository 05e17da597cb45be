import streamlit as st
from components import findings, intake, models, opening, verdict
from components.claim_form import claim_form
from components.exports import take_away
from components.frame import guarded, progress
from state.draft import Draft, current_draft, open_draft
from state.study import current_study


def show_result(draft: Draft) -> None:
    claim = draft.as_claim()
    predictor = models.chosen("claim")
    if not draft.checked or draft.checked[:2] != (predictor, claim):
        with progress("Reading the evidence") as shown:
            fresh = predictor.predict(claim, shown)
        draft.earlier = draft.checked and draft.checked[2]
        draft.checked = (predictor, claim, fresh)
        st.session_state["latest"] = "claim"
    prediction = draft.checked[2]

    verdict.headline(prediction)
    verdict.warnings(prediction)
    verdict.chart(prediction.probabilities)
    alone = (
        f"{name}, {m.label} {m.probabilities[m.label]:.0%}" for name, m in prediction.models.items()
    )
    lines = [f"Each model alone: {'; '.join(alone)}"]
    if draft.earlier and draft.earlier.probabilities != prediction.probabilities:
        lines.append(f"Before your last change: {verdict.in_brief(draft.earlier)}")
    st.text("\n".join(lines))

    excerpts = findings.attention_on(claim, predictor)
    passages, graph, away = st.tabs(
        ["Passages", "Word graph", "Take it away"], key="claim-tab", on_change="rerun"
    )
    with passages:
        for index in findings.passages_in_use(claim):
            with st.container(border=True, gap="xsmall"):
                findings.bearing(claim, prediction, index)
                findings.attention(claim, excerpts, index)
        st.caption(findings.ATTENTION_LEGEND)
    if graph.open:
        with graph:
            findings.word_graph_of(excerpts, draft.key)
    with away:
        take_away(claim, predictor, prediction, draft.key)


st.title("Check a claim", anchor=False)
opening.take("claim", intake.example("claim"))
opening.follow_up("claim")
draft = current_draft()
form, result = st.columns(2, gap="medium")
with form:
    claim_form(draft)
    with st.expander("Open a saved claim, or start again"):
        formats = "rumorcore's JSON, or a table with one row for each piece of evidence."
        opening.take("claim", intake.uploaded("Claims with their evidence", "claim-files", formats))
        st.button("Start again", on_click=open_draft, args=(Draft(),))
with result, guarded():
    if draft.study and draft.study is current_study():
        st.page_link(
            "views/cascade.py",
            label="Back to its cascade, which keeps this claim and evidence",
            icon=":material/arrow_back:",
        )
        draft.keep_with_cascade()
    if draft.checking:
        show_result(draft)
    else:
        st.info("Write a claim, paste a passage about it, and press **Check the claim**.")
