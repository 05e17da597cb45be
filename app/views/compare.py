import streamlit as st
from components import intake
from components.compare.claims import compare_claim
from components.compare.threads import compare_thread
from components.frame import guarded
from components.thread import markup
from state.cases import current_case, open_case

opened = current_case()
st.html(markup.STYLE)
with st.container(horizontal=True, vertical_alignment="center"):
    st.title("Compare models", anchor=False, width="content")
    as_claim = bool(opened and opened.case.kind == "claim")
    if opened and not as_claim and opened.cascade.as_claim():
        readers = st.radio(
            "Models",
            ["On the thread", "On its claim and evidence"],
            horizontal=True,
            label_visibility="collapsed",
        )
        as_claim = readers != "On the thread"
with guarded():
    if opened and as_claim:
        compare_claim(opened)
    elif opened:
        compare_thread(opened)
    else:
        st.info("Open a thread or check a claim first, and it follows you here. Or try an example.")
        if case := intake.example("cascade") or intake.example("claim"):
            open_case(case)
            st.rerun()
