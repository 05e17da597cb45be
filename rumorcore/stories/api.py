"""The public call that groups threads into stories."""

import os
from collections.abc import Iterable
from typing import get_args

from rumorcore.backends.transformer import Progress
from rumorcore.core import Cascade, Case, Claim
from rumorcore.core.errors import InputError
from rumorcore.core.settings import load_settings
from rumorcore.evidence.library import Library, library_path
from rumorcore.stories.checks import PastChecks
from rumorcore.stories.collection import Stories
from rumorcore.stories.finder import StoryFinder
from rumorcore.stories.story import Order
from rumorcore.stories.threshold import THRESHOLD, check_threshold
from rumorcore.verify.predictor import Predictor


def group_stories(
    cases: Iterable[Case],
    *,
    threshold: float = THRESHOLD,
    sort: Order = "size",
    library: str | os.PathLike[str] | None = None,
    predictor: Predictor | None = None,
    progress: Progress | None = None,
) -> Stories:
    """Group threads, loose posts and claims by the claim that they make.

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
    check_threshold(threshold)
    if sort not in get_args(Order):
        raise InputError(f"Stories are sorted by size, growth or dispute, not by '{sort}'.")
    cases = [cases] if isinstance(cases, Cascade | Claim) else list(cases)
    if not cases:
        return Stories([])
    predictor = predictor or Predictor()
    stories = StoryFinder(cases, predictor).stories(threshold, progress=progress)
    opened = Library(library_path(load_settings(library=library)), predictor.bases)
    return PastChecks(opened).added_to_first(stories.sorted_by(sort))
