import streamlit as st
from components.frame import guarded
from components.triage import audit, coordination, files, scores, stories, table
from components.triage.actions import leave_if_asked
from components.triage.analysis import Triage
from state import cases
from state.triage import view_of

TABS = {
    "Stories": stories.tab,
    "Threads": table.tab,
    "Coordination": coordination.tab,
    "Your labels": scores.tab,
    "Check the machine": audit.tab,
}

opened = cases.current_collection()
triage = Triage(opened, view_of(opened)) if opened and opened.collection.cases else None
with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
    st.title("Triage", anchor=False)
    if triage:
        stories.controls(triage)
with st.container():
    files.loaded(opened)
if triage:
    with st.container(key="tabs-triage"):
        tab = triage.bound("tab")
        st.segmented_control("Show", list(TABS), required=True, label_visibility="collapsed", **tab)
    with st.container(key=f"tab-triage-{list(TABS).index(triage.view.tab)}"), guarded():
        leave_if_asked(triage)
        TABS[triage.view.tab](triage)
