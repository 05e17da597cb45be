import streamlit as st
from components import intake, investigation, linked_views, models, opening, post_table, verdict
from components.exports import take_away
from components.frame import guarded
from state.draft import Draft, open_draft
from state.study import Study, current_study, open_cascade

from rumorcore.schema import Prediction

FORMATS = (
    "Exports from Bluesky, Reddit, Mastodon and X; zipped PHEME threads; CSV, TSV and xlsx tables; "
    "or rumorcore's JSON. Up to 20,000 posts a thread."
)
TABS = ["Posts", "Posts that mattered", "What if", "Over time", "Where to look", "Take it away"]


def ways_in() -> None:
    files, text = st.columns(2)
    with files:
        opening.take("cascade", intake.uploaded("Upload a thread", "cascade-files", FORMATS))
        st.caption(FORMATS)
    with text:
        opening.take("cascade", intake.pasted("cascade-text"))
    opening.take("cascade", intake.example("cascade"))


def overview(study: Study, prediction: Prediction, check: Prediction | None) -> None:
    words, chart, source = st.columns([5, 4, 4])
    with words:
        verdict.headline(prediction)
    with chart:
        verdict.chart(prediction.probabilities)
    with source:
        if check:
            st.text(f"Against its evidence: {verdict.in_brief(check)}")
            st.text(check.record)
        if st.button("Edit the claim and evidence" if check else "Check the source as a claim"):
            open_draft(draft := Draft.of(study.cascade))
            draft.study = study
            st.switch_page("views/claim.py")
        if study.whole:
            st.button("Back to the whole thread", on_click=open_cascade, args=(study.whole,))
    verdict.warnings(prediction)


def explore(study: Study) -> None:
    predictor = models.chosen("cascade")
    prediction = study.prediction(predictor)
    stances = prediction.stances or {}
    overview(study, prediction, study.claim_check(predictor))
    with st.container(horizontal=True):
        weighting, views = linked_views.choose_weights(study, predictor)
        matching = post_table.filters(study, stances)
    linked_views.graphs(study, stances, weighting, views, matching)

    shows = [
        lambda: investigation.all_posts(study, stances, weighting, matching),
        lambda: investigation.posts_that_mattered(study, predictor, weighting),
        lambda: investigation.what_if(study, predictor),
        lambda: investigation.over_time(study, predictor, prediction),
        lambda: investigation.where_to_look(study, prediction),
        lambda: take_away(study.cascade, predictor, prediction, study.key),
    ]
    for tab, show in zip(st.tabs(TABS, key="cascade-tab", on_change="rerun"), shows, strict=True):
        if tab.open:
            with tab:
                show()


study = current_study()
st.title("Explore a cascade", anchor=False)
failed = getattr(st.session_state.get("cascade-intake"), "failures", None)
with st.expander("Open another thread", bool(failed)) if study else st.container():
    ways_in()
if (read := opening.follow_up("cascade")) and read.cases:
    st.text(" ".join(read.notes))
if study:
    st.session_state["latest"] = "cascade"
    with guarded():
        explore(study)
