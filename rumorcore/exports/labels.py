"""A person's labels as the table that `--labels` reads, with the story as the event."""

from collections import Counter
from collections.abc import Mapping, Sequence

from rumorcore.core import Cascade, Case
from rumorcore.ingest.tables.labels import THREAD_KEY
from rumorcore.stories.story import Story

COLUMNS = ("id", "label", "event", "url", "text", THREAD_KEY)


def with_events(cases: Mapping[str, Case], stories: Sequence[Story]) -> list[Case]:
    """The labelled cases, given by thread name, each with its story's title as its event."""
    titles = Counter(story.title for story in stories)
    events = {
        name: story.title if titles[story.title] == 1 else f"{story.title} ({story.id})"
        for story in stories
        for name in story.threads
    }
    labelled = {name: case for name, case in cases.items() if case.label}
    return [case.model_copy(update={"event": events[name]}) for name, case in labelled.items()]


def label_rows(cases: Sequence[Case]) -> list[dict[str, str | None]]:
    """The content id tells apart the threads that share an id, or have none."""
    rows = []
    for case in cases:
        url = case.source.url if isinstance(case, Cascade) else None
        cells = (case.id, case.label, case.event, url, case.text, case.key)
        rows.append(dict(zip(COLUMNS, cells, strict=True)))
    return rows
