"""A person's labels as the table that `--labels` reads, with the story as the event."""

from collections import Counter
from collections.abc import Mapping, Sequence

from rumorcore.stories.story import Story
from rumorcore.stories.threads import Thread

COLUMNS = ("id", "label", "event", "url", "text")


def events_of(stories: Sequence[Story]) -> dict[str, str]:
    """By thread, its story's title. Stories that share a title stay apart."""
    titles = Counter(story.title for story in stories)
    return {
        key: story.title if titles[story.title] == 1 else f"{story.title} ({story.id})"
        for story in stories
        for key in story.threads
    }


def label_rows(
    threads: Sequence[Thread], labels: Mapping[str, str], stories: Sequence[Story]
) -> list[dict[str, str | None]]:
    """One a labelled thread, but for any that neither its id nor its link tells from the others."""
    events, rows = events_of(stories), []
    uses = Counter(name for thread in threads for name in set(_names(thread)))
    for thread in threads:
        name, url = (own if uses[own] == 1 else None for own in _names(thread))
        if labels.get(thread.key) and (name or url):
            cells = (name, labels[thread.key], events[thread.key], url, thread.case.text)
            rows.append(dict(zip(COLUMNS, cells, strict=True)))
    return rows


def _names(thread: Thread) -> tuple[str | None, str | None]:
    source_id = thread.source.id if thread.case.kind == "cascade" else None
    return thread.case.id or source_id, thread.source.url
