"""The groups of accounts that act together: their network, their posts and their stories."""

import streamlit as st

from components import graph
from components.download_button import download_button
from components.frame import plain
from components.triage import downloads
from components.triage.actions import select_story
from components.triage.analysis import Triage
from rumorcore.core.errors import InputError
from rumorcore.core.text.wording import counted, shortened
from rumorcore.exports.viz.coordination import GROUPS_DRAWN, burst_chart, tie_graph
from rumorcore.service.coordination import find_coordination, masked_groups, stories_pushed
from rumorcore.stories.coordination.groups import Group, Groups

_WINDOWS = {10: "10 seconds", 60: "1 minute", 300: "5 minutes", 3_600: "1 hour"}
_STORIES_LISTED = 8


def tab(triage: Triage) -> None:
    view, cases = triage.view, [thread.case for thread in triage.threads.values()]
    st.segmented_control(
        "Accounts that repeatedly share the same text, link or post within",
        list(_WINDOWS),
        format_func=_WINDOWS.__getitem__,
        required=True,
        **triage.bound("window", group=0),
    )
    try:
        groups = triage.latest(
            "groups",
            (triage.finder, view.window),
            lambda: find_coordination(cases, window=view.window),
        )
    except InputError as error:
        st.info(str(error))
        return
    if groups:
        _groups(triage, groups)
    else:
        st.info("No accounts act together more often than chance explains.")
    st.caption(
        "Each tie was tested against shuffled times, so a viral post or a single burst names "
        "nobody. Colleagues, fans and one outlet's accounts act together too: this shows what "
        f"happened, and not why. {' '.join(groups.notes)}"
    )


def _groups(triage: Triage, groups: Groups) -> None:
    view = triage.view
    view.group = min(view.group, len(groups) - 1)
    group = groups[view.group]
    group_of = {account: at for at, own in enumerate(groups) for account in own.account_ids}
    titles = [
        f"{at}. {counted(len(own.accounts), 'account')}: {shortened(', '.join(own.accounts), 60)}"
        for at, own in enumerate(groups, 1)
    ]

    def clicked(kind: str, account: str) -> None:
        view.group = group_of.get(account, view.group)

    network, detail = st.columns(2, gap="medium")
    with network:
        drawn = sorted({*range(len(groups))[: GROUPS_DRAWN - 1], view.group})
        picture = tie_graph({at + 1: groups[at] for at in drawn}, view.group + 1)
        graph.draw(picture, triage.key(f"ties-{view.window}"), None, clicked, height=380)
    with detail:
        label = f"{counted(len(groups), 'group')}, the one with most posts first"
        st.selectbox(
            label, range(len(groups)), format_func=titles.__getitem__, **triage.bound("group")
        )
        st.text(group.in_words)
        _stories(triage, group)
    st.subheader("Its posts, side by side", anchor=False)
    st.altair_chart(burst_chart(group))
    columns = {"burst": "Burst", "time": "Time (UTC)", "name": "Account", "text": "Text"}
    rows = [
        row | {"text": row["text"] or f"Repost of {row['reposted']}"}
        for row in Groups([group]).rows()
    ]
    st.dataframe(rows, column_order=list(columns), column_config=columns, height=280)

    def exported() -> Groups:
        mask = downloads.mask_of(triage)
        return masked_groups(groups, triage.threads.values(), mask) if mask else groups

    with downloads.row(triage):
        downloads.formats("Groups", "groups", lambda: exported().table())
        download_button("Ties as GraphML", lambda: exported().graphml(), "ties.graphml")


def _stories(triage: Triage, group: Group) -> None:
    def show(story: str) -> None:
        select_story(triage, story)
        triage.view.tab = "Stories"

    st.markdown("**The stories that it pushed**")
    pushed = stories_pushed(group, triage.threads.values(), triage.story_of)
    for story, posts in pushed[:_STORIES_LISTED]:
        st.button(
            f"{plain(shortened(story.title, 70))} ({counted(posts, 'post')})",
            key=triage.key(f"pushed-{story.id}"),
            type="tertiary",
            icon=":material/arrow_forward:",
            on_click=show,
            args=(story.id,),
        )
    if more := len(pushed[_STORIES_LISTED:]):
        st.caption(f"And {more:,} more.")
