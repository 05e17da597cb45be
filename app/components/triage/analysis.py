"""A collection's stories and verdicts. A click that interrupts the work loses little of it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import streamlit as st
from state.triage import TriageView, Work

from components import library, models
from components.frame import progress
from rumorcore.core import Case, Prediction
from rumorcore.ingest import Failure
from rumorcore.stories.collection import Stories
from rumorcore.stories.story import Story
from rumorcore.stories.threads import Thread

if TYPE_CHECKING:
    from rumorcore.stories.checks import PastChecks
    from rumorcore.stories.finder import StoryFinder
    from rumorcore.verify.predictor import Predictor


class _Kept(NamedTuple):
    inputs: object
    result: Any


@dataclass(eq=False)
class Analysis:
    """Each step's latest result, which stands until its inputs change."""

    _kept: dict[str, _Kept] = field(default_factory=dict)

    def finder(self, work: Work) -> "StoryFinder":
        from rumorcore.stories.finder import StoryFinder

        predictor, cases = models.predictor(), work.opened.collection.cases
        return self._latest("finder", cases, lambda: StoryFinder(work.cases(), predictor))

    def stories(self, work: Work) -> Stories:
        finder, threshold, edits = self.finder(work), work.threshold, work.story_edits

        def find() -> Stories:
            with progress("Grouping the posts") as shown:
                finder.group(shown)
            with progress("Reading who denies what") as shown:
                return finder.stories(threshold, edits, shown)

        return self._latest("stories", (finder, threshold, edits), find)

    def checks(self) -> "PastChecks":
        from rumorcore.stories.checks import PastChecks

        contents = library.listing().origins()
        return self._latest("checks", contents, lambda: PastChecks(library.library()))

    def verdicts(self, work: Work, predictor: "Predictor") -> dict[str, Prediction | Failure]:
        from rumorcore.verify.batch.streams import predict_stream

        finder = self.finder(work)
        done = self._latest("verdicts", (finder, predictor), dict)
        if waiting := finder.threads[len(done) :]:
            with progress("Predicting") as shown:
                outcomes = predict_stream(predictor, (thread.case for thread in waiting))
                for thread, outcome in zip(waiting, outcomes, strict=True):
                    done[thread.key] = outcome.result
                    shown(len(done), len(finder.threads))
        return done

    def _latest(self, step: str, inputs: object, compute: Callable[[], Any]) -> Any:
        kept = self._kept.get(step)
        result = kept.result if kept and kept.inputs == inputs else compute()
        self._kept[step] = _Kept(inputs, result)
        return result


@dataclass(eq=False)
class Triage:
    """What one run of the page shows."""

    work: Work
    view: TriageView
    _stories: Stories | None = field(default=None, init=False)

    @property
    def analysis(self) -> Analysis:
        return self.work.opened.view(Analysis)

    @cached_property
    def threads(self) -> dict[str, Thread]:
        return {thread.key: thread for thread in self.analysis.finder(self.work).threads}

    @cached_property
    def cases(self) -> Mapping[str, Case]:
        """With their labels."""
        return self.work.labelled(self.threads.values())

    @property
    def stories(self) -> Stories:
        # Before Python 3.12, cached_property has one lock for all instances, so all visitors.
        if self._stories is None:
            self._stories = self.analysis.stories(self.work).sorted_by(self.view.order)
        return self._stories

    @cached_property
    def by_id(self) -> dict[str, Story]:
        return {story.id: story for story in self.stories}

    @cached_property
    def story_of(self) -> dict[str, Story]:
        return {key: story for story in self.stories for key in story.threads}

    @property
    def story(self) -> Story:
        return self.by_id.get(self.view.story or "") or self.stories[0]

    @cached_property
    def label_choices(self) -> list[str]:
        given = sorted({case.label for case in self.cases.values() if case.label})
        return list(dict.fromkeys([*models.every_model().labels_for("cascade"), *given]))

    def key(self, name: str) -> str:
        return f"triage-{name}-{self.work.opened.key}"

    def bound(self, name: str, **resets: Any) -> dict[str, Any]:
        """Ties a widget to a field of the view. A change also sets the fields in `resets`."""
        view, key = self.view, self.key(name)
        if st.session_state.get(key) != getattr(view, name):
            st.session_state[key] = getattr(view, name)

        def changed() -> None:
            vars(view).update(resets, **{name: st.session_state[key]})

        return {"key": key, "on_change": changed}
