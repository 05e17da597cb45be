"""How far the verdicts can be trusted, from the measured results."""

from collections.abc import Iterable

import streamlit as st

from components.results import results


def how_far_to_trust() -> None:
    st.markdown(on_claims())
    st.markdown(on_disputes())
    st.markdown(on_threads())
    st.markdown(
        "**Non-rumor does not mean true.** It means that a thread does not look like an "
        "unconfirmed story."
    )
    st.page_link("views/models.py", label="All the measurements", icon=":material/arrow_forward:")


def on_claims() -> str:
    return (
        "**A claim's verdict is only as good as its evidence.** On real claims from sources that "
        f"it never trained on, the reader was {results('claims')['when_sure']['words']}. "
        "Where it only leans, read the passage yourself."
    )


def span(values: Iterable[float], style: str = ".2f") -> str:
    """Such as "0.31 to 0.42", or one figure where the least and the most read alike."""
    ordered = sorted(values)
    return " to ".join(dict.fromkeys(format(ordered[end], style) for end in (0, -1)))


def on_disputes() -> str:
    corpora = [own for own in results("dispute")["left_out"].values() if own["true_in_all"]]
    true = span((corpus["true_share"] for corpus in corpora), ".0%")
    caught = span((corpus["false_caught"] for corpus in corpora), ".0%")
    return (
        f"**A dispute is a reason to look.** On English corpora left out, {true} of the disputed "
        f"threads were true, and {caught} of the false ones were disputed."
    )


def on_threads() -> str:
    measured = results("cascades")

    def against_chance(question: str) -> str:
        by_corpus = measured["left_out"]["ensemble"].items()
        scores = {name: own[question] for name, own in by_corpus if question in own}
        chance = (measured["chance"][name][question] for name in scores)
        return f"{span(scores.values())} (chance: {span(chance)})"

    return (
        "**The thread models give a lead, not a finding.** On a corpus that they had never seen, "
        f"out of 1 they scored {against_chance('veracity_f1')} on true, false or unverified, and "
        f"{against_chance('rumor_f1')} on rumor or not. That was in English on Twitter."
    )
