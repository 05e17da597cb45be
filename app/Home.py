"""`streamlit run` imports this file once to serve `app`, and then runs it for each page view."""

import streamlit as st
from server import startup

if __name__ == "__main__":
    from components import frame, keeping, models

    frame.prepare()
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
    if page.url_path:  # what was dropped on Home has reached its page
        st.session_state.pop("start-uploads", None)
    with keeping.around_page(), frame.guarded():
        page.run()
    models.load_in_background()
else:
    app = st.App(__file__, **startup.prepare())
