import streamlit as st
from components.results import results


def open_example(name: str) -> None:
    from state.draft import go_to

    from rumorcore import examples, read

    go_to(read(examples.path_of(name))[0])


def span(values: list[float]) -> str:
    return " to ".join(dict.fromkeys(f"{value:.0%}" for value in (min(values), max(values))))


st.title("rumorcore", anchor=False)
st.write(
    "rumorcore estimates whether a rumor is true, from evidence that you paste or from how people "
    "replied to it. It shows you the sentences and posts behind each verdict, and how often "
    "verdicts like it were right."
)
WAYS_IN = {
    "claim": (
        "Check a claim",
        "Paste a statement and some passages or articles. See which support it, which refute it, "
        "and the sentence that decides each.",
        "bridge-claim",
    ),
    "cascade": (
        "Explore a cascade",
        "Upload a post with its replies from Bluesky, Reddit, Mastodon, X or a spreadsheet. See "
        "who doubts it and which replies moved the verdict.",
        "bridge",
    ),
}
for column, (page, (title, words, example)) in zip(st.columns(2), WAYS_IN.items(), strict=True):
    with column.container(border=True, height="stretch"):
        st.subheader(title, anchor=False)
        st.write(words)
        with st.container(horizontal=True):
            if st.button(title, type="primary"):
                st.switch_page(f"views/{page}.py")
            if st.button("Try an invented example", key=example):
                open_example(example)

st.subheader("How far to trust it", anchor=False)
claims = results("claims")["scores"]
threads = list(results("cascades")["unseen"]["ensemble"].values())
two_way = [
    claims[name]["combined"]["true_or_false"] for name in ("fever-symmetric", "fool-me-twice")
]
climate = claims["climate-fever"]["combined"]["accuracy"]
st.markdown(
    f"""
- **A claim's verdict is only as good as its evidence.** Choosing between true and false, it was
  right {span(two_way)} of the time on claims checked against Wikipedia. On harder climate claims,
  with unverified as a third answer, it was right {climate:.0%} of the time.
- **A thread's verdict is a lead, not a finding.** On stories that it had never seen, it chose the
  right one of four labels {span([own["accuracy"] for own in threads])} of the time. That was in
  English on Twitter; elsewhere its accuracy is unmeasured.
- **Non-rumor does not mean true.** It means that a thread does not look like an unconfirmed story.
"""
)
st.page_link("views/models.py", label="All the measurements", icon=":material/arrow_forward:")
