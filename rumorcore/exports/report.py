"""One HTML file: the reviewer's finding with its sources and, as an appendix, the models' work."""

from dataclasses import dataclass, field, replace
from typing import Any

from rumorcore.core import Cascade, Case, Prediction
from rumorcore.evidence.origins import origin_of
from rumorcore.exports.finding import date_of, finding_of, summary_of
from rumorcore.exports.viz.folding import fold
from rumorcore.exports.viz.networks import reply_tree
from rumorcore.exports.viz.page import render_page
from rumorcore.verify.threads.explanation import Weighting
from rumorcore.verify.threads.influence import Influence
from rumorcore.version import __version__

_RANKED_POSTS = 10
_DRAWN_POSTS = 300


@dataclass
class Readings:
    """What the models made of a case."""

    checks: list[tuple[str, Prediction]] = field(default_factory=list)
    """Each claim that was checked against the evidence, with its verdict."""
    thread: Prediction | None = None
    influence: Influence | None = None
    weighting: Weighting | None = None
    drawn_by: str = ""
    """The model whose weights those are."""
    post_ids: list[str] = field(default_factory=list)
    """The ids that `influence` and `weighting` use, in the order of the case's posts."""
    versions: dict[str, str] = field(default_factory=dict)


def report_page(case: Case, readings: Readings, appendix: bool, pseudonyms: bool) -> str:
    finding = finding_of(case, readings.checks, readings.thread)
    return render_page(
        "report.html.jinja",
        **(_thread_values(case, readings) if isinstance(case, Cascade) else {"tree": None}),
        case=case,
        finding=finding,
        summary=summary_of(finding, readings.checks, readings.thread),
        readings=readings,
        prediction=readings.thread,
        appendix=appendix,
        pseudonyms=pseudonyms,
        date_of=date_of,
        origin_of=origin_of,
        program=__version__,
    )


def _thread_values(case: Cascade, readings: Readings) -> dict[str, Any]:
    if not (readings.thread and readings.influence):
        return {"tree": None}
    posts, stances = dict(zip(readings.post_ids, case.posts, strict=True)), readings.thread.stances
    removals = [(own, posts[own.post]) for own in readings.influence.posts[:_RANKED_POSTS]]
    if weighting := readings.weighting:
        values = {posts[real].id: value for real, value in weighting.values.items()}
        weighting = replace(weighting, values=values)
    folded = fold(case, stances or {}, [post.id for _, post in removals], most=_DRAWN_POSTS)
    return {
        "tree": reply_tree(case, folded, stances or {}, weighting),
        "removals": removals,
        "names": case.account_names(),
        "numbers": {post.id: at for at, post in enumerate(case.posts, 1)},
    }
