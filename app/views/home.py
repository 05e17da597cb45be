import streamlit as st
from components import keeping
from components.frame import guarded
from components.home.recent_cases import export_and_import, recent_cases
from components.home.start_box import start_box
from components.trust import how_far_to_trust
from state.visitors import current_desk

desk, about = st.columns([7, 4], gap="large")
with desk:
    st.title("What are you checking?", anchor=False)
    start_box()
    st.subheader("On the desk" if current_desk().path else "Cases of this visit", anchor=False)
    with st.container(), guarded():
        recent_cases()
    st.caption(keeping.where_kept())
    export_and_import()
with about, st.container(key="about"):
    st.subheader("rumorcore", anchor=False)
    st.write(
        "It reads the evidence on a claim and the replies to a post, and shows you the sentences "
        "and posts behind each answer. You correct it, and you give the rating."
    )
    st.subheader("How far to trust it", anchor=False)
    how_far_to_trust()
