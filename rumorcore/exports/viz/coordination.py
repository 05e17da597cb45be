"""Groups of accounts that act together: their ties, and their posts over time."""

import math
from collections.abc import Mapping

import altair as alt
import pandas as pd

from rumorcore.core.text.wording import counted, shortened
from rumorcore.exports.viz.layout import hub_layout
from rumorcore.exports.viz.palette import NEUTRAL, WEIGHT
from rumorcore.exports.viz.picture import LegendEntry, Picture
from rumorcore.stories.coordination.groups import Group, Groups

GROUPS_DRAWN, _ACCOUNTS_DRAWN = 8, 24


def tie_graph(groups: Mapping[int, Group], selected: int) -> Picture:
    """`groups` go by their numbers. A large one shows the accounts of its strongest ties."""
    members = [_strongest(group) for group in groups.values()]
    hubs = [[at] for at, own in enumerate(members) for _ in own]
    positions = iter(hub_layout(len(groups), hubs)[len(groups) :])
    legend = [
        LegendEntry("■", f"group {selected}", WEIGHT),
        LegendEntry("―", "thicker: more often"),
    ]
    if len(hubs) < (accounts := sum(len(group.accounts) for group in groups.values())):
        legend.append(LegendEntry("", f"{len(hubs):,} of {accounts:,} accounts drawn"))
    picture = Picture("Accounts that act together", legend=legend, most_labels=24)
    for (number, group), drawn in zip(groups.items(), members, strict=True):
        colour, shape = (WEIGHT, "square") if number == selected else (NEUTRAL, "dot")
        for account, name in drawn.items():
            picture.add_node(
                ("account", account),
                next(positions),
                f"{name}\nGroup {number}: {group.in_words}",
                label=shortened(name, 24),
                rank=float(number == selected),
                color=colour,
                shape=shape,
            )
        for tie in group.ties:
            if drawn.keys() >= set(tie.accounts):
                picture.add_edge(
                    ("account", tie.accounts[0]),
                    ("account", tie.accounts[1]),
                    color=colour,
                    width=round(0.3 + 0.7 * math.log(tie.occasions), 1),
                    title=counted(tie.occasions, "occasion"),
                )
    return picture


def burst_chart(group: Group) -> alt.Chart:
    """A row an account, so that posts made together stand in a column."""
    posts = Groups([group]).table()
    posts = posts[posts["account"].isin(list(_strongest(group)))]
    posts = posts.assign(
        when=pd.to_datetime(posts["time"], format="ISO8601").dt.strftime("%Y-%m-%d %H:%M:%S UTC"),
        text=[shortened(text, 200) for text in posts["text"]],
    )
    return (
        alt.Chart(posts, height=alt.Step(22))
        .mark_point(filled=True, size=70, color=WEIGHT)
        .encode(
            x=alt.X("time:T", scale=alt.Scale(type="utc", padding=12), title="Time (UTC)").axis(
                tickCount=8
            ),
            y=alt.Y("name:N", title=None).axis(grid=True),
            tooltip=["name:N", "when:N", "shared:N", "text:N"],
        )
    )


def _strongest(group: Group) -> dict[str, str]:
    """Names by account id."""
    names = dict(zip(group.account_ids, group.accounts, strict=True))
    by_strength = dict.fromkeys(account for tie in group.ties for account in tie.accounts)
    return {account: names[account] for account in list(by_strength)[:_ACCOUNTS_DRAWN]}
