"""How far the verdicts can be trusted, from the measured results."""

from collections.abc import Iterable

import streamlit as st

from components.results import results


def how_far_to_trust() -> None:
    st.markdown(on_claims())
    st.markdown(on_threads())
    st.markdown(
        "**Non-rumor does not mean true.** It means that a thread does not look like an "
        "unconfirmed story."
    )
    st.page_link("views/models.py", label="All the measurements", icon=":material/arrow_forward:")


def on_claims() -> str:
    claims = results("claims")["scores"]
    two_way = [
        claims[name]["combined"]["true_or_false"] for name in ("fever-symmetric", "fool-me-twice")
    ]
    climate = claims["climate-fever"]["combined"]["accuracy"]
    return (
        "**A claim's verdict is only as good as its evidence.** Choosing between true and false, "
        f"it was right {span(two_way, '.0%')} of the time on claims checked against Wikipedia. On "
        f"harder climate claims, with unverified as a third answer, it was right {climate:.0%}."
    )


def span(values: Iterable[float], style: str = ".2f") -> str:
    """Such as "0.31 to 0.42", or one figure where the least and the most read alike."""
    ordered = sorted(values)
    return " to ".join(dict.fromkeys(format(ordered[end], style) for end in (0, -1)))


def on_threads() -> str:
    accuracy = [each["accuracy"] for each in results("cascades")["unseen"]["ensemble"].values()]
    return (
        "**A thread's verdict is a lead, not a finding.** On stories that it had never seen, it "
        f"chose the right one of four labels {span(accuracy, '.0%')} of the time. That was in "
        "English on Twitter; elsewhere its accuracy is unmeasured."
    )
