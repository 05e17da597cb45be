import streamlit as st
from components import frame, keeping, models, sharing

frame.prepare()
sharing.limit_fetching()
page = st.navigation(
    [
        st.Page("views/home.py", title="Home", default=True),
        st.Page("views/claim.py", title="Check a claim"),
        st.Page("views/cascade.py", title="Explore a thread"),
        st.Page("views/compare.py", title="Compare models"),
        st.Page("views/triage.py", title="Triage"),
        st.Page("views/library.py", title="Library"),
        st.Page("views/models.py", title="Models"),
    ],
    position="top",
)
with keeping.around_page():
    page.run()
models.load_in_background()
