"""People's blind labels of a collection's replies. They are stored in its `edits`, by content."""

from collections import Counter
from collections.abc import Mapping, Sequence

import pandas as pd

from rumorcore.core.errors import InputError
from rumorcore.desk import Collection
from rumorcore.exports.pseudonyms import Pseudonyms
from rumorcore.service.collections import edited
from rumorcore.stories.audit import STANCES, Labels, Reply, stances_given

SIZES = (100, 200, 400, 800)


def size_of(collection: Collection) -> int:
    return int(collection.edits.get("sample_size", SIZES[0]))


def with_size(collection: Collection, size: int) -> Collection:
    return edited(collection, sample_size=size)


def labels_of(collection: Collection) -> Labels:
    return collection.edits.get("coded", {})


def with_labels(collection: Collection, coder: str, stances: Mapping[str, str]) -> Collection:
    """Add a coder's stances, by reply key. Those of replies that leave the collection are kept."""
    if not coder.strip() or not set(stances.values()) <= set(STANCES):
        raise InputError(f"A label needs a coder's name, and one of: {', '.join(STANCES)}.")
    labels = labels_of(collection)
    return edited(collection, coded={**labels, coder: {**labels.get(coder, {}), **stances}})


def label_table(
    replies: Sequence[Reply], labels: Labels, mask: Pseudonyms | None = None
) -> pd.DataFrame:
    """As `train stance --labels` reads it. `stance` is the majority's, and blank in a tie."""
    rows = []
    for reply in replies:
        if not (given := Counter(stances_given(reply, labels))):
            continue
        thread, post = reply.thread, reply.post
        if mask:
            thread, post = mask.post(thread.name, post.id)
        ((stance, votes),) = given.most_common(1)
        rows.append(
            {
                "thread": thread.name if thread.name == thread.case.id else thread.key,
                "post": post.id,
                "stance": stance if 2 * votes > given.total() else None,
                **{f"coder {name}": own.get(reply.key) for name, own in labels.items()},
                "model_stance": reply.read,
                "text": post.full_text,
            }
        )
    return pd.DataFrame(rows)


def coder_named(collection: Collection, typed: str) -> str:
    """An earlier coder whose name differs only in case or spacing, or else a new one."""
    name = " ".join(typed.split())
    return next((own for own in labels_of(collection) if own.casefold() == name.casefold()), name)
