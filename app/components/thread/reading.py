"""What the models make of the open thread. Results are remembered, so a click runs no model."""

from collections.abc import Callable, Hashable, Iterable
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

import streamlit as st
from state import cases
from state.claim_view import as_read, digest_of
from state.open_items import OpenCase
from state.thread_view import ThreadView

from components.frame import progress
from rumorcore.core import Post, Prediction, Review
from rumorcore.core.review import Stance
from rumorcore.exports.viz.folding import Folded, fold
from rumorcore.exports.viz.picture import Target

if TYPE_CHECKING:
    from rumorcore.verify.predictor import Predictor
    from rumorcore.verify.threads.explanation import Weighting

T = TypeVar("T")
Progress = Callable[[int, int], None]
_PINNED_OF_AN_ACCOUNT = 50


class ThreadReading:
    """Made afresh on each run of a page."""

    def __init__(self, opened: OpenCase, predictor: "Predictor") -> None:
        self.opened, self.predictor = opened, predictor
        self.cascade = opened.cascade
        self.view = opened.view(ThreadView)
        self.posts = {post.id: post for post in self.cascade.posts}
        self.names = self.cascade.account_names()
        self.uncorrected = self._predict({})
        self.prediction = self._predict(opened.review.stances)
        self.stances = self.prediction.stances or {}

    def remembered(self, key: Hashable, doing: str, compute: Callable[[Progress], T]) -> T:
        # Progress has its place on every run. Otherwise what follows would move up on the next
        # one, and a graph that moves is drawn afresh, without its zoom.
        place = st.empty()

        def with_progress() -> T:
            with place.container(), progress(doing) as shown:
                result = compute(shown)
            place.empty()
            return result

        return self.opened.remembered((self.predictor, key), with_progress)

    def evidence_verdict(self) -> Prediction | None:
        """The source post against the evidence that the case carries."""
        if (claim := self.cascade.as_claim()) is None:
            return None
        claim = as_read(claim)
        checker = self.predictor
        if not checker.models_for("claim"):
            checker = checker.using(None)
        return self.remembered(
            ("evidence", digest_of(claim)),
            "Reading the evidence",
            lambda shown: checker.predict(claim, shown),
        )

    def weights(self, model: str) -> dict[str, "Weighting"]:
        return self.opened.remembered(
            ("weights", model), lambda: self.predictor.explain(self.cascade, model)
        )

    @cached_property
    def selected(self) -> Post:
        return self.posts.get(self.view.post or "", self.cascade.source)

    @cached_property
    def selected_posts(self) -> list[str]:
        account = self.view.account
        own = [post.id for post in self.cascade.posts if account and post.user == account]
        return own or [self.selected.id]

    @property
    def selection(self) -> list[Target]:
        return [("post", post_id) for post_id in self.selected_posts]

    def folded(self, pinned: Iterable[str] = ()) -> Folded:
        """The selection is never folded away."""
        shown = [*pinned, self.selected.id, *self.selected_posts[:_PINNED_OF_AN_ACCOUNT]]
        return fold(self.cascade, self.stances, shown, self.view.unfolded)

    def _predict(self, stances: dict[str, Stance]) -> Prediction:
        thread = self.cascade.model_copy(update={"evidence": [], "review": Review(stances=stances)})
        return self.remembered(
            ("prediction", frozenset(stances.items())),
            "Reading the posts",
            lambda shown: self.predictor.predict(thread, shown),
        )


# Streamlit keeps every widget's callback until the visitor leaves. So callbacks are given a case's
# key and look it up, rather than hold the case and keep it in memory.


def open_thread(key: str) -> OpenCase | None:
    opened = cases.reopen(key)
    return opened if isinstance(opened, OpenCase) else None


def choose(case_key: str, kind: str, key: str) -> None:
    if opened := open_thread(case_key):
        opened.view(ThreadView).choose(opened.cascade, kind, key)
