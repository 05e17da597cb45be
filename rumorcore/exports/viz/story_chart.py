"""All the stories over time, a row each."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from typing import Any

import altair as alt
import pandas as pd

from rumorcore.core.text.wording import counted, shortened
from rumorcore.exports.viz.palette import NEUTRAL, WEIGHT
from rumorcore.stories.period import Period
from rumorcore.stories.story import Story

ROWS = 10


def time_range(stories: Sequence[Story], period: Period) -> tuple[datetime, datetime]:
    """The time axis's range, without outliers that would squeeze the rest into a corner."""
    starts = [start for story in stories for start, _ in story.volume]
    reach = period.quarter + period.step
    near = [start for start in starts if period.start - reach <= start <= period.end + reach]
    return min(near), max(near) + period.step


def story_chart(stories: Sequence[Story], period: Period, selected: str | None) -> alt.LayerChart:
    """The first stories and the selected one have a row of bars each, and the rest share one."""
    start, end = time_range(stories, period)
    volumes: dict[tuple[str, str], Counter[datetime]] = {}
    others: list[Story] = []
    for number, story in enumerate(stories, 1):
        if number <= ROWS or story.id == selected:
            volumes[story.id, f"{number}. {story.title}"] = Counter(dict(story.volume))
        else:
            others.append(story)
    for story in others:
        volumes.setdefault(("", f"The other {counted(len(others), 'story')}"), Counter()).update(
            dict(story.volume)
        )
    rows: list[dict[str, Any]] = [
        {
            "story": story,
            "row": shortened(title, 60),
            "from": time.isoformat(),
            "to": (time + period.step).isoformat(),
            "when": f"{time:%Y-%m-%d %H:%M} UTC",
            "posts": count,
        }
        for (story, title), volume in volumes.items()
        for time, count in volume.items()
        if start <= time < end
    ]
    most = max(max(own.values(), default=1) for (story, _), own in volumes.items() if story)
    scale = alt.Scale(type="utc", domain=[_milliseconds(start), _milliseconds(end)])
    names = [shortened(title, 60) for _, title in volumes]
    bars = (
        alt.Chart(pd.DataFrame(rows))
        .mark_bar(cursor="pointer")
        .encode(
            x=alt.X("from:T", scale=scale, title=None, axis=alt.Axis(tickCount=5, grid=True)),
            x2="to:T",
            y=alt.Y("row:N", scale=alt.Scale(domain=names), title=None).axis(labelLimit=200),
            size=alt.Size("posts:Q", legend=None).scale(
                domain=[0, most], range=[1, 28], clamp=True
            ),
            color=alt.when(alt.datum.story == (selected or "none"))
            .then(alt.value(WEIGHT))
            .otherwise(alt.value(NEUTRAL)),
            tooltip=[alt.Tooltip("row:N", title="story"), "when:N", "posts:Q"],
        )
    )
    since = pd.DataFrame({"from": [period.recent_since.isoformat()]})
    rule = alt.Chart(since).mark_rule(color=NEUTRAL, strokeDash=[4, 4])
    return alt.LayerChart(layer=[bars, rule.encode(x="from:T")], height=alt.Step(32))


def _milliseconds(time: datetime) -> int:
    return int(time.timestamp() * 1000)
