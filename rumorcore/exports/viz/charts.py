"""Altair charts."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import altair as alt
import pandas as pd

from rumorcore.exports.viz.palette import NEUTRAL, styles_of

if TYPE_CHECKING:
    from rumorcore.verify.threads.timeline import Timeline

_SHARE = alt.Scale(domain=[0, 1])
_SERIES = alt.Scale(range=["#7c3aed", "#009e73", "#cc79a7", "#56b4e9", "#8c6d31", NEUTRAL])


def _colour(labels: Iterable[str], legend: alt.Legend | None = None) -> alt.Color:
    styles = styles_of(labels)
    scale = alt.Scale(domain=list(styles), range=[style.colour for style in styles.values()])
    return alt.Color("label:N", scale=scale, legend=legend)


def probability_chart(probabilities: Mapping[str, float], small: bool = False) -> alt.Chart:
    styles = styles_of(probabilities)
    rows = [
        {"label": label, "name": f"{styles[label].mark} {label}  {p:.0%}", "probability": p}
        for label, p in probabilities.items()
    ]
    return (
        alt.Chart(pd.DataFrame(rows), height=alt.Step(19 if small else 25))
        .mark_bar(cornerRadiusEnd=3)
        .encode(
            x=alt.X(
                "probability:Q",
                scale=_SHARE,
                title=None,
                axis=None if small else alt.Axis(format="%", values=[0, 0.5, 1]),
            ),
            y=alt.Y(
                "name:N",
                sort=None,
                title=None,
                axis=alt.Axis(
                    labelFontSize=13, labelLimit=220, labelOverlap=False, labelFlush=False
                ),
            ),
            color=_colour(probabilities),
            tooltip=["label:N", alt.Tooltip("probability:Q", format=".1%")],
        )
        .properties(padding={"left": 0, "top": 0, "right": 4, "bottom": 1})
    )


def timeline_chart(
    timeline: "Timeline", sizes: Sequence[int], label: str, marked: int, titles: Mapping[str, str]
) -> alt.LayerChart:
    """Each model's probability of one label, with a rule at the `marked` moment.

    `sizes` counts each moment's posts, and `titles` are the models' in the legend.
    """
    start = timeline.moments[0].time
    steps = [
        (moment.time - start).total_seconds() / 60 if moment.time and start else size
        for moment, size in zip(timeline.moments, sizes, strict=True)
    ]
    rows = [
        {
            "step": step,
            "posts": size,
            "model": titles.get(name, name),
            "probability": own.probabilities[label],
        }
        for step, size, moment in zip(steps, sizes, timeline.moments, strict=True)
        for name, own in {"Together": moment.verdict, **moment.models}.items()
        if label in own.probabilities
    ]
    title = "Minutes after the first post" if timeline.by_time else "Posts, in order"
    ticks = [
        tick for tick in (0, 1, 2, 5, 10, 30, 100, 300, 1e3, 3e3, 1e4, 1e5) if tick <= steps[-1]
    ]
    scale = alt.Scale(type="symlog", domain=[steps[0], steps[-1]], nice=False)
    x = alt.X("step:Q", title=title, scale=scale, axis=alt.Axis(values=ticks))
    legend = alt.Legend(orient="bottom", title=None, columns=3)
    lines = (
        alt.Chart(pd.DataFrame(rows))
        .mark_line(interpolate="step-after", point=len(steps) == 1)
        .encode(
            x=x,
            y=alt.Y("probability:Q", scale=_SHARE, title="Probability", axis=alt.Axis(format="%")),
            color=alt.Color("model:N", sort=None, scale=_SERIES, legend=legend),
            strokeDash=alt.StrokeDash("model:N", sort=None, legend=legend),
            strokeWidth=alt.condition(alt.datum.model == "Together", alt.value(4), alt.value(1.5)),
            tooltip=["model:N", "posts:Q", alt.Tooltip("probability:Q", format=".1%")],
        )
    )
    rule = alt.Chart(pd.DataFrame({"step": [steps[marked]]})).mark_rule(color=NEUTRAL).encode(x=x)
    return alt.LayerChart(layer=[lines, rule], height=380)


def reliability_chart(bins: Mapping[str, Sequence[Mapping[str, float]]]) -> alt.LayerChart:
    """For each set of cases: how often it was right, against how sure it was."""
    rows = [{"data": name, **row} for name, own in bins.items() for row in own]
    percent = alt.Axis(format="%", tickCount=5)
    legend = alt.Legend(orient="bottom", title=None, columns=2)
    base = alt.Chart(pd.DataFrame(rows)).encode(
        x=alt.X("confidence:Q", scale=_SHARE, title="Confidence", axis=percent),
        y=alt.Y("right:Q", scale=_SHARE, title="Share right", axis=percent),
        color=alt.Color("data:N", scale=_SERIES, legend=legend),
    )
    points = base.mark_point(filled=True, opacity=0.85).encode(
        shape=alt.Shape("data:N", legend=legend),
        size=alt.Size("cases:Q", legend=None, scale=alt.Scale(range=[20, 400])),
        tooltip=["data:N", "confidence:Q", "right:Q", "cases:Q"],
    )
    ideal = alt.Chart(pd.DataFrame({"confidence": [0, 1], "right": [0, 1]}))
    diagonal = ideal.mark_line(color=NEUTRAL, strokeDash=[4, 4]).encode(
        x="confidence:Q", y="right:Q"
    )
    return alt.LayerChart(layer=[diagonal, points], height=340)


def confusion_chart(
    matrix: Sequence[Sequence[int]], labels: Sequence[str], verdicts: Sequence[str]
) -> alt.LayerChart:
    rows = [
        {"given": given, "verdict": verdict, "cases": cases}
        for given, row in zip(labels, matrix, strict=True)
        for verdict, cases in zip(verdicts, row, strict=True)
    ]
    base = alt.Chart(pd.DataFrame(rows)).encode(
        x=alt.X("verdict:N", sort=None, title="Verdict", axis=alt.Axis(labelAngle=0)),
        y=alt.Y("given:N", sort=None, title="Given label"),
    )
    shades = alt.Scale(range=["#eceef3", "#b69cfa"], interpolate="rgb")
    cells = base.mark_rect(stroke="white").encode(
        color=alt.Color("cases:Q", scale=shades, legend=None)
    )
    counts = base.mark_text(color="#111", fontSize=15).encode(text="cases:Q")
    return alt.LayerChart(layer=[cells, counts], height=340)


def early_detection_chart(curves: Mapping[str, Mapping[Any, float]], title: str) -> alt.Chart:
    """Each model's accuracy against how much of a thread it has seen."""
    rows = [
        {"model": name, "seen": str(seen), "accuracy": value}
        for name, curve in curves.items()
        for seen, value in curve.items()
    ]
    legend = alt.Legend(orient="bottom", title=None, columns=2)
    return (
        alt.Chart(pd.DataFrame(rows), height=280)
        .mark_line(point=True)
        .encode(
            x=alt.X("seen:O", sort=None, title=title, axis=alt.Axis(labelAngle=0)),
            y=alt.Y("accuracy:Q", scale=alt.Scale(zero=False), title="Accuracy"),
            color=alt.Color("model:N", scale=_SERIES, legend=legend),
            strokeDash=alt.StrokeDash("model:N", legend=legend),
            tooltip=["model:N", "seen:O", "accuracy:Q"],
        )
    )


def against_chance_chart(
    scores: Mapping[str, Mapping[str, float]], chance: Mapping[str, float], title: str
) -> alt.LayerChart:
    """A row for each set of cases: grey as far as chance, and a mark for each model's score."""
    rows = [
        {"data": data, "model": model, "score": score}
        for data, by_model in scores.items()
        for model, score in by_model.items()
    ]
    levels = [{"data": data, "score": chance[data], "words": "chance"} for data in scores]
    x = alt.X("score:Q", scale=_SHARE, title=title, axis=alt.Axis(tickCount=5))
    y = alt.Y("data:N", sort=list(scores), title=None, axis=alt.Axis(labelLimit=320))
    guessing = alt.Chart(pd.DataFrame(levels)).encode(y=y)
    bars = guessing.mark_bar(color=NEUTRAL, opacity=0.25).encode(x=x)
    words = guessing.mark_text(align="left", dx=6, color=NEUTRAL, fontSize=12).encode(
        x=alt.value(0), text="words:N"
    )
    legend = alt.Legend(orient="bottom", title=None, labelLimit=260, columns=2)
    order = list(dict.fromkeys(str(row["model"]) for row in rows))
    marks = (
        alt.Chart(pd.DataFrame(rows[::-1]))  # the first model is drawn on top
        .mark_point(filled=True, size=130, opacity=0.9)
        .encode(
            x=x,
            y=y,
            color=alt.Color("model:N", sort=order, scale=_SERIES, legend=legend),
            shape=alt.Shape("model:N", sort=order, legend=legend),
            tooltip=["data:N", "model:N", alt.Tooltip("score:Q", format=".2f")],
        )
    )
    return alt.LayerChart(layer=[bars, words, marks], height=alt.Step(30))
