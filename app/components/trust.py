"""How far the verdicts can be trusted, from the measured results."""

import streamlit as st

from components.results import results


def span(values: list[float]) -> str:
    return " to ".join(dict.fromkeys(f"{value:.0%}" for value in (min(values), max(values))))


def how_far_to_trust() -> None:
    claims = results("claims")["scores"]
    threads = list(results("cascades")["unseen"]["ensemble"].values())
    two_way = [
        claims[name]["combined"]["true_or_false"] for name in ("fever-symmetric", "fool-me-twice")
    ]
    climate = claims["climate-fever"]["combined"]["accuracy"]
    accuracy = [own["accuracy"] for own in threads]
    st.markdown(
        "**A claim's verdict is only as good as its evidence.** Choosing between true and false, "
        f"it was right {span(two_way)} of the time on claims checked against Wikipedia. On harder "
        f"climate claims, with unverified as a third answer, it was right {climate:.0%}."
    )
    st.markdown(
        "**A thread's verdict is a lead, not a finding.** On stories that it had never seen, it "
        f"chose the right one of four labels {span(accuracy)} of the time. That was in English on "
        "Twitter; elsewhere its accuracy is unmeasured."
    )
    st.markdown(
        "**Non-rumor does not mean true.** It means that a thread does not look like an "
        "unconfirmed story."
    )
    st.page_link("views/models.py", label="All the measurements", icon=":material/arrow_forward:")
