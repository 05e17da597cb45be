import streamlit as st
from components.frame import tabs
from components.measured.checkpoints import checkpoints
from components.measured.claims import claims
from components.measured.papers import papers
from components.measured.threads import threads

st.title("Models", anchor=False)
TABS = {
    "Threads": threads,
    "Claims": claims,
    "The papers' splits": papers,
    "Checkpoints in use": checkpoints,
}
tabs(TABS, "models-tab")
