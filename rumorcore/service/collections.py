"""A person's work on a Triage collection: labels, and edits to its stories.

It is stored in the collection's `edits`, under each thread's content id, so it follows the thread
whatever other files come and go. Each change returns a new collection.
"""

from collections.abc import Iterable
from dataclasses import asdict
from itertools import count
from typing import Any

from rumorcore.core import Case
from rumorcore.core.text.wording import counted
from rumorcore.desk import Collection
from rumorcore.ingest import Upload
from rumorcore.ingest.tables.labels import LabelTable
from rumorcore.stories.edits import Edits
from rumorcore.stories.story import THRESHOLD
from rumorcore.stories.threads import Thread


def edited(collection: Collection, **edits: Any) -> Collection:
    return collection.model_copy(update={"edits": collection.edits | edits})


def threshold_of(collection: Collection) -> float:
    return float(collection.edits.get("threshold", THRESHOLD))


def story_edits(collection: Collection) -> Edits:
    return Edits(*(collection.edits.get(name, {}) for name in ("names", "held", "moved")))


def with_story_edits(collection: Collection, edits: Edits) -> Collection:
    return edited(collection, **asdict(edits))


def label_files(collection: Collection) -> dict[str, dict[str, dict[str, str]]]:
    """By file name and then by thread: its label, its event or both."""
    return collection.edits.get("label_files", {})


def labelled(collection: Collection, threads: Iterable[Thread]) -> dict[str, Case]:
    """By thread name, each case with the label and event that it was given last."""
    by_hand, files, cases = collection.edits.get("labels", {}), label_files(collection), {}
    for thread in threads:
        values = {"label": by_hand[thread.key] or None} if thread.key in by_hand else {}
        for given in files.values():
            values |= given.get(thread.key, {})
        cases[thread.name] = thread.case.model_copy(update=values) if values else thread.case
    return cases


def with_label(collection: Collection, keys: Iterable[str], label: str) -> Collection:
    """Label threads by hand, in place of any file's label. An empty label leaves them with none."""
    labels = dict.fromkeys(keys, label)
    files = {
        name: {
            key: {own: values[own] for own in values.keys() - {"label"}}
            if key in labels
            else values
            for key, values in given.items()
        }
        for name, given in label_files(collection).items()
    }
    return edited(collection, labels=collection.edits.get("labels", {}) | labels, label_files=files)


def with_label_file(collection: Collection, upload: Upload) -> tuple[Collection, list[str]]:
    """Lay a table's labels over the earlier ones, which return when it is removed.

    Returns the collection, and notes on what matched.
    """
    table = LabelTable.read(upload)
    if given := table.given(collection.cases):
        files = {name: own for name, own in label_files(collection).items() if own != given}
        names = (f"{upload.name} ({at})" if at > 1 else upload.name for at in count(1))
        name = next(name for name in names if name not in files)
        collection = edited(collection, label_files=files | {name: given})
    return collection, [f"{upload.name} matched {counted(len(given), 'case')}.", *table.notes()]


def without_label_file(collection: Collection, name: str) -> Collection:
    files = {own: given for own, given in label_files(collection).items() if own != name}
    return edited(collection, label_files=files)


def masking_of(collection: Collection) -> dict[str, bool] | None:
    """None while downloads have real names. Else the words that were restored or masked by hand."""
    return collection.edits.get("masking", {}) if collection.edits.get("pseudonyms") else None


def with_pseudonyms(collection: Collection, wanted: bool) -> Collection:
    return edited(collection, pseudonyms=wanted)


def with_masking(collection: Collection, words: str, masked: bool) -> Collection:
    return edited(collection, masking=collection.edits.get("masking", {}) | {words: masked})
