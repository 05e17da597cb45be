"""Finding a collection's stories, and the library's checks of them."""

import os
from collections.abc import Iterable

from rumorcore.backends.transformer import Progress
from rumorcore.core import Case
from rumorcore.core.settings import load_settings
from rumorcore.evidence.library import Library, library_path
from rumorcore.stories.collection import Stories
from rumorcore.stories.finder import StoryFinder
from rumorcore.stories.story import THRESHOLD, Order, PastCheck, Story, check_options
from rumorcore.stories.threads import case_list
from rumorcore.stories.wording import claim_wording
from rumorcore.verify.predictor import Predictor

MOST_LOOKED_UP = 100


def group_stories(
    cases: Iterable[Case],
    *,
    threshold: float = THRESHOLD,
    sort: Order = "size",
    library: str | os.PathLike[str] | None = None,
    predictor: Predictor | None = None,
    progress: Progress | None = None,
) -> Stories:
    """Group threads, loose posts and claims by the claim that they make, in any language.

    Args:
        cases: As `rumorcore.read` returns them.
        threshold: From 0.2 for few, broad stories to 0.8 for many narrow ones.
        sort: "size", "growth" or "dispute", the most first.
        library: The library in which the first 100 stories are looked up. By default
            RUMORCORE_LIBRARY, or the one in the data folder.
        predictor: Lends the models that it has loaded, and its device.
        progress: Called with (done, total) during each slow step.

    Returns:
        A list of stories, with `notes` on what the input lacks, `table()` and `graphml()`.
    """
    check_options(threshold, sort)
    if not (cases := case_list(cases)):
        return Stories([])
    predictor = predictor or Predictor()
    stories = StoryFinder(cases, predictor).stories(threshold, progress=progress)
    checks = PastChecks(Library(library_path(load_settings(library=library)), predictor.bases))
    return checks.added_to_first(stories.sorted_by(sort))


class PastChecks:
    """Looks stories up in a library, each typical post once."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._found: dict[str, PastCheck | None] = {}

    def added_to(self, story: Story) -> Story:
        wording = claim_wording(story.typical.text)
        if wording not in self._found:
            match = self._library.past_check(wording)
            fields = match.item.model_dump(include=set(PastCheck.model_fields)) if match else None
            self._found[wording] = PastCheck(**fields) if fields else None
        check = self._found[wording]
        return story.model_copy(update={"checked": check is not None, "past_check": check})

    def added_to_first(self, stories: Stories, most: int = MOST_LOOKED_UP) -> Stories:
        notes = list(stories.notes)
        if not len(self._library):
            most = 0
            notes.append("The library is empty, so no story was looked up in it.")
        elif len(stories) > most:
            notes.append(f"Only the first {most} stories were looked up in the library.")
        return Stories(
            [*map(self.added_to, stories[:most]), *stories[most:]], notes, stories.period
        )
