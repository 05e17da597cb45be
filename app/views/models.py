import streamlit as st
from components.frame import guarded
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
for tab, show in zip(
    st.tabs(list(TABS), key="models-tab", on_change="rerun"), TABS.values(), strict=True
):
    if tab.open:
        with tab, guarded():
            show()
