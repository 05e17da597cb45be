"""One visitor's cascade: what they have selected, and what has been computed about it."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeVar
from uuid import uuid4

import streamlit as st
from components.frame import progress

from rumorcore.schema import Cascade, Prediction
from state.cases import current_case, open_case

if TYPE_CHECKING:
    from rumorcore.predictor import Predictor
    from rumorcore.threads.explanation import Weighting
    from rumorcore.threads.influence import Influence
    from rumorcore.threads.what_if import Edit
    from rumorcore.viz.folding import Folded

T = TypeVar("T")
_REMEMBERED = 64


@dataclass(eq=False)
class Study:
    """Results are remembered here, so that a click runs no model."""

    cascade: Cascade
    whole: Cascade | None = None
    """The thread that this is a branch of, if a reply was taken as the source."""
    post: str = ""
    account: str | None = None
    opened: list[str] = field(default_factory=list)
    edits: list[tuple["Edit", str]] = field(default_factory=list)
    table_rows: dict[str, Sequence[str]] = field(default_factory=dict)
    table_columns: dict[str, str] = field(default_factory=dict)
    """For each table, its posts as last drawn, and the column that was last chosen."""
    key: str = field(default_factory=lambda: uuid4().hex)
    """Goes into widgets' keys, so that another cascade starts afresh."""
    _results: dict[Hashable, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.posts = {post.id: post for post in self.cascade.posts}
        self.names = self.cascade.account_names()
        self.select_post(self.cascade.source.id)

    def select_post(self, post_id: str) -> None:
        self.post, self.account = post_id, None

    def select_account(self, user: str) -> None:
        self.post = next(post.id for post in self.cascade.posts if post.user == user)
        self.account = user

    def undo(self) -> None:
        del self.edits[-1:]

    @property
    def selected_posts(self) -> list[str]:
        own = [p.id for p in self.cascade.posts if self.account and p.user == self.account]
        return own or [self.post]

    def remembered(self, key: Hashable, compute: Callable[[], T]) -> T:
        # Progress has its place on every run. Otherwise what follows would move up on the next
        # one, and a graph that moves is drawn afresh, without its zoom.
        place = st.empty()
        if key not in self._results:
            with place.container():
                self._results[key] = compute()
            place.empty()
        result = self._results[key] = self._results.pop(key)
        if len(self._results) > _REMEMBERED:
            del self._results[next(iter(self._results))]
        return result

    def prediction(self, predictor: "Predictor") -> Prediction:
        def compute() -> Prediction:
            with progress("Reading the posts") as shown:
                return predictor.predict(self.cascade.model_copy(update={"evidence": []}), shown)

        return self.remembered(("prediction", predictor), compute)

    def claim_check(self, predictor: "Predictor") -> Prediction | None:
        """The source post against the evidence that the case carries."""
        if (claim := self.cascade.as_claim()) is None:
            return None

        def compute() -> Prediction:
            checker = predictor if predictor.models_for("claim") else predictor.using(None)
            with progress("Reading the evidence") as shown:
                return checker.predict(claim, shown)

        return self.remembered(("claim", predictor, claim.to_json()), compute)

    def weights(self, predictor: "Predictor", model: str) -> dict[str, "Weighting"]:
        return self.remembered(("weights", model), lambda: predictor.explain(self.cascade, model))

    def influence(self, predictor: "Predictor") -> "Influence":
        def compute() -> "Influence":
            with progress("Removing posts in turn") as shown:
                return predictor.influence(self.cascade, shown)

        return self.remembered(("influence", predictor), compute)

    def folded(self, stances: dict[str, str], pinned: list[str]) -> "Folded":
        from rumorcore.viz.folding import fold

        return fold(self.cascade, stances, [*pinned, *self.selected_posts[:50]], self.opened)


def current_study() -> Study | None:
    opened, study = current_case("cascade"), st.session_state.get("study")
    if opened and (not study or study.cascade.posts is not opened.cascade.posts):
        study = st.session_state["study"] = Study(opened.cascade)
    if opened and study:
        study.cascade = opened.cascade
    return study


def open_cascade(cascade: Cascade, whole: Cascade | None = None) -> None:
    st.session_state["study"] = Study(open_case(cascade).cascade, whole)
    st.session_state["latest"] = cascade.kind


# Streamlit keeps every widget's callback until the visitor leaves. So those of widgets that are
# keyed by a study look it up, rather than hold it and keep it in memory.


def act_on(kind: str, key: str) -> None:
    """A click on a node. The page sends its target, so it is checked before use."""
    study: Study = st.session_state["study"]
    if kind == "post" and key in study.posts:
        study.select_post(key)
    elif kind == "fold" and key in study.posts:
        study.opened.append(key)
    elif kind == "account" and key in study.names:
        study.select_account(key)


def choose_cell(table: str) -> None:
    """A click or an arrow key in a table of posts."""
    study: Study = st.session_state["study"]
    for row, column in st.session_state[table]["selection"]["cells"][:1]:
        post = study.posts[study.table_rows[table][row]]
        study.table_columns[table] = column
        study.post, study.account = post.id, post.user if column == "Account" else None
