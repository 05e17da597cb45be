"""A person's labels as the table that `--labels` reads, with the story as the event."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

import pandas as pd

from rumorcore.exports.tables import thread_row
from rumorcore.ingest.tables.labels import THREAD_KEY
from rumorcore.stories.story import Story
from rumorcore.stories.threads import Thread


def with_events(threads: Iterable[Thread], stories: Sequence[Story]) -> list[Thread]:
    """The labelled threads, each with its story's title as its event."""
    titles = Counter(story.title for story in stories)
    events = {
        name: story.title if titles[story.title] == 1 else f"{story.title} ({story.id})"
        for story in stories
        for name in story.threads
    }
    return [
        replace(thread, case=thread.case.model_copy(update={"event": events[thread.name]}))
        for thread in threads
        if thread.case.label
    ]


def label_table(threads: Iterable[Thread]) -> pd.DataFrame:
    """The content id tells apart the threads that share an id, or have none."""
    rows = [thread_row(thread, None) | {"label": thread.case.label} for thread in threads]
    return pd.DataFrame(rows, columns=["id", "label", "event", "url", "text", THREAD_KEY])
