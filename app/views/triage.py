import streamlit as st
from components import models
from components.frame import guarded
from components.triage import downloads, files, pictures, stories
from components.triage.actions import leave_if_asked
from components.triage.analysis import Triage
from components.triage.rows import rows_of
from components.triage.scores import scores
from components.triage.table import table
from state import cases
from state.triage import Work, view_of

from rumorcore.ingest import Failure


def show_stories(triage: Triage) -> None:
    with st.container():  # so that nothing below moves when a progress bar comes and goes
        found = triage.stories
    listing, detail = st.columns([4, 3], gap="medium")
    with listing:
        stories.story_list(triage)
    with detail:
        stories.story_detail(triage)
    if found.notes:
        st.caption(" ".join(found.notes))
    has_accounts = any(story.participants for story in found)
    places = iter(
        st.columns(2, gap="medium") if found.period and has_accounts else [st.container()]
    )
    if found.period:
        with next(places):
            pictures.over_time(triage, found.period)
    if has_accounts:
        with next(places):
            pictures.accounts(triage)
    downloads.of_stories(triage)


def show_threads(triage: Triage, failures: list[Failure]) -> None:
    st.subheader("Every thread and claim", anchor=False)
    kinds = sorted({case.kind for case in triage.cases.values()})
    with st.container():
        names = [name for kind in kinds for name in models.chosen(kind).models_for(kind)]
        predictor = models.predictor(*names)
        rows = rows_of(triage, triage.analysis.verdicts(triage.work, predictor), failures)
    downloads.of_table(predictor, table(triage, rows))
    downloads.of_labels(triage)
    for kind in kinds:
        scores(rows, kind)


opened = cases.current_collection()
triage = Triage(Work(opened), view_of(opened)) if opened and opened.collection.cases else None
with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
    st.title("Triage", anchor=False)
    if triage:
        stories.controls(triage)
with st.container():
    failures = files.loaded(triage.work if triage else None)
if triage:
    with guarded():
        leave_if_asked(triage)
        show_stories(triage)
        show_threads(triage, failures)
