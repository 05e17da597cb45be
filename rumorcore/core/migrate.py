"""Converts what earlier releases stored. The rest of the code knows only today's shape.

Each function takes the fields of version 1, and returns today's.
"""

import hashlib
from itertools import islice
from typing import Any

Fields = dict[str, Any]


def case(fields: Fields) -> Fields:
    """A claim or a thread.

    Its review did not record what it judged. It needs no step here: a review with no such record
    is taken as made on the case as it stands, as a hand-written one is.
    """
    if fields.get("as_of") == "1970-01-01":  # a bare year, which was taken for seconds
        fields = fields | {"as_of": None}
    return fields


def collection(fields: Fields) -> Fields:
    """A Triage collection, whose `cases` have already been converted and built.

    Its edits named threads by id, with a mark on all but the first to have that id. They now name
    them by content. A label set by hand used to cover a file's; now it takes that one's place.
    """
    edits = dict(fields.get("edits") or {})
    keys = _content_keys(fields["cases"], [load["cases"] for load in edits.get("loads", [])])

    def by_content(entries: Fields) -> Fields:
        return {keys.get(name, name): value for name, value in entries.items()}

    for file, given in edits.get("label_files", {}).items():
        kept = {
            name: {own: values[own] for own in values.keys() - covered}
            for name, values in given.items()
            for covered in [{"label"} if name in edits.get("labels", {}) else set()]
        }
        edits["label_files"] = edits["label_files"] | {file: by_content(kept)}
    edits |= {own: by_content(edits[own]) for own in ("labels", "held", "moved") if own in edits}
    return fields | {"edits": edits}


def _content_keys(cases: list[Any], load_sizes: list[int]) -> dict[str, str]:
    """Each thread's content id, by the name that version 1 gave it."""
    shown: list[Any] = []
    waiting = iter(cases)
    for size in load_sizes if sum(load_sizes) == len(cases) else [len(cases)]:
        load = list(islice(waiting, size))
        again = {(own.id, own.text) for own in load}
        shown = [own for own in shown if (own.id, own.text) not in again] + load
    keys: dict[str, str] = {}
    repeats: dict[str, int] = {}
    for own in shown:
        name = own.id or ""
        if not name or name in keys:
            mark = hashlib.blake2b(own.text.encode(errors="replace"), digest_size=6).hexdigest()
            name = marked = f"{name}~{mark}"
            while name in keys:
                repeats[marked] = repeats.get(marked, 1) + 1
                name = f"{marked}-{repeats[marked]}"
        keys[name] = own.key
    return keys
