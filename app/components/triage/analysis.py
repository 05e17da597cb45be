"""A collection's stories and verdicts. A click that interrupts the work loses little of it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

import streamlit as st
from state.open_items import OpenCollection
from state.triage import TriageView

from components import library, models
from components.frame import progress
from rumorcore.core import Case, Prediction
from rumorcore.ingest import Failure
from rumorcore.service import collections, loads
from rumorcore.stories.collection import Stories
from rumorcore.stories.edits import Edits
from rumorcore.stories.story import Story
from rumorcore.stories.threads import Thread

if TYPE_CHECKING:
    from rumorcore.service.stories import PastChecks
    from rumorcore.stories.finder import StoryFinder
    from rumorcore.verify.predictor import Predictor

T = TypeVar("T")


class _Kept(dict[str, tuple[object, Any]]):
    """Each step's inputs and result, which stands until those change."""


@dataclass(eq=False)
class Triage:
    """What one run of the page shows. Each tab is a function of it."""

    opened: OpenCollection
    view: TriageView
    _stories: Stories | None = field(default=None, init=False)

    def latest(self, step: str, inputs: object, compute: Callable[[], T]) -> T:
        """The step's result from an earlier run, unless its inputs have changed."""
        kept = self.opened.view(_Kept)
        is_current = step in kept and kept[step][0] == inputs
        kept[step] = inputs, kept[step][1] if is_current else compute()
        return kept[step][1]

    @property
    def finder(self) -> "StoryFinder":
        from rumorcore.stories.finder import StoryFinder

        collection, predictor = self.opened.collection, models.predictor()
        return self.latest(
            "finder", collection.cases, lambda: StoryFinder(loads.cases_of(collection), predictor)
        )

    @cached_property
    def threads(self) -> dict[str, Thread]:
        """By name, as are `cases`, `verdicts` and `story_of`. Work is stored by `thread.key`."""
        return {thread.name: thread for thread in self.finder.threads}

    @cached_property
    def cases(self) -> Mapping[str, Case]:
        """With their labels."""
        return collections.labelled(self.opened.collection, self.threads.values())

    @property
    def edits(self) -> Edits:
        return collections.story_edits(self.opened.collection)

    def edit_stories(self, edits: Edits) -> None:
        self.opened.change(collections.with_story_edits, edits)

    def label(self, keys: Iterable[str], label: str) -> None:
        self.opened.change(collections.with_label, keys, label)

    @property
    def stories(self) -> Stories:
        def find() -> Stories:
            with progress("Grouping the posts") as shown:
                finder.group(shown)
            with progress("Reading who denies what") as shown:
                return finder.stories(threshold, self.edits, shown)

        # Before Python 3.12, cached_property has one lock for all instances, so all visitors.
        if self._stories is None:
            finder, threshold = self.finder, collections.threshold_of(self.opened.collection)
            with st.container():  # so that nothing below moves when a bar comes and goes
                found = self.latest("stories", (finder, threshold, self.edits), find)
            self._stories = found.sorted_by(self.view.order)
        return self._stories

    @property
    def checks(self) -> "PastChecks":
        from rumorcore.service.stories import PastChecks

        contents = library.listing().origins()
        return self.latest("checks", contents, lambda: PastChecks(library.library()))

    @property
    def predictor(self) -> "Predictor":
        """With the models that the visitor chose for these kinds of case."""
        kinds = sorted({thread.case.kind for thread in self.threads.values()})
        return models.predictor(
            *(name for kind in kinds for name in models.chosen(kind).models_for(kind))
        )

    @property
    def verdicts(self) -> dict[str, Prediction | Failure]:
        from rumorcore.verify.batch.streams import predict_stream

        finder, predictor = self.finder, self.predictor
        done: dict[str, Prediction | Failure] = self.latest("verdicts", (finder, predictor), dict)
        with st.container():
            if waiting := finder.threads[len(done) :]:
                with progress("Predicting") as shown:
                    outcomes = predict_stream(predictor, (thread.case for thread in waiting))
                    for thread, outcome in zip(waiting, outcomes, strict=True):
                        done[thread.name] = outcome.result
                        shown(len(done), len(finder.threads))
        return done

    @cached_property
    def by_id(self) -> dict[str, Story]:
        return {story.id: story for story in self.stories}

    @cached_property
    def story_of(self) -> dict[str, Story]:
        return {name: story for story in self.stories for name in story.threads}

    @property
    def story(self) -> Story:
        return self.by_id.get(self.view.story or "") or self.stories[0]

    @cached_property
    def label_choices(self) -> list[str]:
        given = sorted({case.label for case in self.cases.values() if case.label})
        return list(dict.fromkeys([*models.every_model().labels_for("cascade"), *given]))

    def key(self, name: str) -> str:
        return f"triage-{name}-{self.opened.key}"

    def bound(self, name: str, **resets: Any) -> dict[str, Any]:
        """Ties a widget to a field of the view. A change also sets the fields in `resets`."""
        view, key = self.view, self.key(name)
        if st.session_state.get(key) != getattr(view, name):
            st.session_state[key] = getattr(view, name)

        def changed() -> None:
            vars(view).update(resets, **{name: st.session_state[key]})

        return {"key": key, "on_change": changed}
