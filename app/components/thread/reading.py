"""What the models make of the open thread. It is read in the background, and only once."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from functools import cached_property, partial
from typing import TYPE_CHECKING, NamedTuple, TypeVar

import streamlit as st
from state import cases
from state.background import Outcome, Progress, Steps, Work
from state.claim_view import as_read, digest_of
from state.open_items import OpenCase
from state.thread_view import ThreadView

from components import models
from components.frame import progress
from rumorcore.core import Cascade, Claim, Post, Prediction, Review
from rumorcore.core.prediction import Replies
from rumorcore.exports.viz.folding import Folded, fold
from rumorcore.exports.viz.picture import Target
from rumorcore.exports.viz.shown import as_shown
from rumorcore.service.cases import claims_to_check

if TYPE_CHECKING:
    from rumorcore.verify.predictor import Predictor
    from rumorcore.verify.threads.explanation import Weighting
    from rumorcore.verify.threads.influence import Influence

T = TypeVar("T")
TOGETHER = ""
"""In place of a model's name: all the thread models."""
_PINNED_OF_AN_ACCOUNT = 50
_POLL_SECONDS = 0.5


class Analysis(NamedTuple):
    """The fields fill in this order. None of them follows the reviewer's corrections."""

    replies: Replies | None = None
    predictor: "Predictor | None" = None
    prediction: Prediction | None = None
    influence: "Influence | None" = None
    weights: Mapping[str, Mapping[str, "Weighting"]] = {}
    """By model, and then by view."""


def _analyse(
    load: Callable[[], "Predictor"], thread: Cascade, report: Progress
) -> Iterator[Analysis]:
    predictor = load()
    for replies in predictor.replies_as_read(thread):
        yield Analysis(replies)
    yield (known := Analysis(replies, predictor, predictor.predict(thread, report)))
    influence = predictor.influence(thread, report)
    weights = {TOGETHER: {"influence": influence.weighting()}}
    weights |= {name: predictor.explain(thread, name) for name in predictor.models_for("cascade")}
    yield known._replace(influence=influence, weights=weights)


def _check(
    load: Callable[[], "Predictor"], source: Claim, report: Progress
) -> Iterator[list[tuple[str, Prediction]]]:
    predictor = load()
    checker = predictor if predictor.models_for("claim") else predictor.using(None)
    yield [(own.claim, checker.predict(as_read(own), report)) for own in claims_to_check(source)]


class ThreadReading:
    """What is known so far. It is made afresh on each run of a page, which ends with `follow`."""

    def __init__(self, opened: OpenCase, model_names: tuple[str, ...] = ()) -> None:
        self.opened, self.cascade, self.view = opened, opened.cascade, opened.view(ThreadView)
        self._model_names, self._load = model_names, models.loader(*model_names)
        self._seen: dict[Work, Outcome] = {}
        self.shown = opened.remembered("shown", partial(as_shown, self.cascade))
        """The thread with its posts' texts as their readers saw them."""
        self.posts = {post.id: post for post in self.shown.posts}
        self.names = self.cascade.account_names()

        self._bare = self.cascade.model_copy(update={"evidence": [], "review": None})
        outcome = self._in_background("analysis", partial(_analyse, self._load, self._bare))
        self.known: Analysis = outcome.latest or Analysis()
        self.error = outcome.error
        read = self.known.replies.stances if self.known.replies else {}
        self.stances = read | opened.review.stances

    @property
    def is_read(self) -> bool:
        """Whether `predictor`, `uncorrected` and `prediction` can be used yet."""
        return self.known.prediction is not None

    @property
    def predictor(self) -> "Predictor":
        assert self.known.predictor
        return self.known.predictor

    @property
    def uncorrected(self) -> Prediction:
        assert self.known.prediction
        return self.known.prediction

    @cached_property
    def prediction(self) -> Prediction:
        if not (stances := self.opened.review.stances):
            return self.uncorrected
        thread = self._bare.model_copy(update={"review": Review(stances=stances)})
        key = (self._model_names, "corrected", frozenset(stances.items()))
        return self.opened.remembered(key, partial(self.predictor.predict, thread))

    def evidence_verdict(self) -> Outcome | None:
        """Each claim of the source post with its verdict, if the case has evidence."""
        if (claim := self.cascade.as_claim()) is None:
            return None
        review = self.opened.review
        key = (digest_of(as_read(claim)), repr((review.claims, review.claim_bearings)))
        return self._in_background(key, partial(_check, self._load, claim))

    def follow(self) -> None:
        """Draws the page again whenever more is known."""
        if waiting := {work: seen for work, seen in self._seen.items() if not seen.finished}:
            doing = "Measuring each reply's influence" if self.is_read else "Reading the replies"
            with st.container(key="still-reading"):
                _follow(waiting, "Reading the evidence" if self.known.influence else doing)

    def remembered(self, key: Hashable, doing: str, compute: Callable[[Progress], T]) -> T:
        # Progress has its place on every run. Otherwise what follows would move up on the next
        # one, and a graph that moves is drawn afresh, without its zoom.
        place = st.empty()

        def with_progress() -> T:
            with place.container(), progress(doing) as shown:
                result = compute(shown)
            place.empty()
            return result

        return self.opened.remembered((self._model_names, key), with_progress)

    @cached_property
    def selected(self) -> Post:
        return self.posts.get(self.view.post or "", self.shown.source)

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

    def _in_background(self, key: Hashable, steps: Steps) -> Outcome:
        work = self.opened.remembered((self._model_names, key), partial(Work, steps))
        return self._seen.setdefault(work, work.outcome)


@st.fragment(run_every=_POLL_SECONDS)
def _follow(waiting: Mapping[Work, Outcome], doing: str) -> None:
    done, total = max(work.counts for work in waiting)
    st.caption(f"{doing}: {done:,} of {total:,}" if done < total else f"{doing}…")
    if any(work.outcome is not seen for work, seen in waiting.items()):
        st.rerun()


# Streamlit keeps every widget's callback until the visitor leaves. So callbacks are given a case's
# key and look it up, rather than hold the case and keep it in memory.


def open_thread(key: str) -> OpenCase | None:
    opened = cases.reopen(key)
    return opened if isinstance(opened, OpenCase) else None


def choose(case_key: str, kind: str, key: str) -> None:
    if opened := open_thread(case_key):
        opened.view(ThreadView).choose(opened.cascade, kind, key)
