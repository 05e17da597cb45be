"""The files in a Triage collection. Removing one lapses the work on its threads, and keeps it."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from rumorcore.core import Cascade, Case
from rumorcore.core.errors import InputError
from rumorcore.core.identity import digest
from rumorcore.desk import Collection
from rumorcore.ingest import Failure, Upload
from rumorcore.service.files import Intake, in_words


@dataclass(frozen=True)
class Load:
    """One file's cases, or those of several files that a thread spans."""

    id: str
    names: list[str]
    cases: list[Case]
    files: list[str] = field(default_factory=list)
    """A digest of each file's content."""
    failures: list[list[str]] = field(default_factory=list)
    """The place and the reason of each item that could not be read."""


def loads_of(collection: Collection) -> list[Load]:
    listed, cases = collection.edits.get("loads", []), iter(collection.cases)
    if sum(load["cases"] for load in listed) != len(collection.cases):
        return [Load("first", [collection.name], collection.cases)]
    return [Load(**load | {"cases": list(islice(cases, load["cases"]))}) for load in listed]


def cases_of(collection: Collection) -> list[Case]:
    """A thread that is in several loads counts once, from the one with most of its posts."""
    best: dict[str, tuple[int, int]] = {}
    keyed = [
        (case.key, at, case) for at, load in enumerate(loads_of(collection)) for case in load.cases
    ]
    for key, at, case in keyed:
        best[key] = max(best.get(key, (0, 0)), (_size(case), at))
    return [case for key, at, case in keyed if best[key][1] == at]


def failures_of(collection: Collection) -> list[Failure]:
    failures = (own for load in loads_of(collection) for own in load.failures)
    return [Failure(place, InputError(reason)) for place, reason in failures]


def still_loaded(collection: Collection, uploads: Sequence[Upload]) -> list[Upload]:
    files = {file for load in loads_of(collection) for file in load.files}
    return [upload for upload in uploads if _digest(upload) in files]


def with_files(collection: Collection, intake: Intake) -> Collection:
    """Add an intake's files. One that is read again replaces itself, and keeps the work on it."""
    readable = {load.id for load in loads_of(collection) if load.cases}
    fresh = [load for load in _loads_in(intake) if load.cases or load.id not in readable]
    files = {file for load in fresh for file in load.files}
    kept, earlier = [], []
    for load in loads_of(collection):
        is_copy = any(own.names == load.names and _keys(own) == _keys(load) for own in fresh)
        if is_copy or (load.files and files >= set(load.files)):
            earlier += load.cases
        else:
            kept.append(load)
    moves = _successors(earlier, intake.cases, {key for load in kept for key in _keys(load)})
    edits = _rekeyed(collection.edits, moves)
    return _with_loads(collection.model_copy(update={"edits": edits}), kept + fresh)


def without_load(collection: Collection, load_id: str) -> Collection:
    return _with_loads(collection, [load for load in loads_of(collection) if load.id != load_id])


def with_lapsed_restored(collection: Collection) -> Collection:
    """Bring back the removed threads that were labelled or edited, and so their work too."""
    cases = collection.removed
    back = Load(digest(*(case.key for case in cases)), ["restored threads"], cases)
    return _with_loads(collection, [*loads_of(collection), back])


def without_lapsed(collection: Collection) -> Collection:
    """Discard those threads and the work on them for good."""
    edits = _rekeyed(collection.edits, dict.fromkeys(case.key for case in collection.removed))
    return collection.model_copy(update={"removed": [], "edits": edits})


def _loads_in(intake: Intake) -> Iterator[Load]:
    """A load for each file whose threads are whole without the others, and one for the rest."""

    def load(uploads: Sequence[Upload], cases: list[Case], failures: Sequence[Failure]) -> Load:
        files = list(map(_digest, uploads))
        reasons = [[own.place, in_words(own.error)] for own in failures]
        return Load(digest(*files), [own.name for own in uploads], cases, files, reasons)

    together = {(case.key, _size(case)) for case in intake.cases}
    spanning, smaller, taken, failed = [], [], set(), set()
    for upload in {_digest(upload): upload for upload in intake.uploads}.values():
        alone = Intake.of([upload], intake.settings) if intake.uploads[1:] else intake
        if (threads := {(case.key, _size(case)) for case in alone.cases}) <= together:
            taken |= threads
            failed |= {own.place for own in alone.failures}
            yield load([upload], alone.cases, alone.failures)
        else:
            spanning.append(upload)
            smaller += alone.cases
    rest = [case for case in intake.cases if (case.key, _size(case)) not in taken]
    if spanning or rest:
        # A file's own copy of a thread stays, for when the file with a fuller one is removed.
        fuller = {key for key, _ in taken}
        rest += [case for case in smaller if case.key in fuller]
        failures = [own for own in intake.failures if own.place not in failed]
        yield load(spanning or intake.uploads, rest, failures)


def _with_loads(collection: Collection, loads: Sequence[Load]) -> Collection:
    loads = [load for load in loads if load.cases or load.files]
    cases = [case for load in loads for case in load.cases]
    lapsed = set(_names_in(collection.edits)) - {case.key for case in cases}
    before = {case.key: case for case in [*collection.removed, *cases_of(collection)]}
    listed = [vars(load) | {"cases": len(load.cases)} for load in loads]
    names = dict.fromkeys(name for load in loads if load.cases for name in load.names)
    changes = {
        "name": ", ".join(names) or collection.name,
        "cases": cases,
        "removed": [case for key, case in before.items() if key in lapsed],
        "edits": collection.edits | {"loads": listed},
    }
    return collection.model_copy(update=changes)


def _successors(old: Sequence[Case], new: Sequence[Case], kept: set[str]) -> dict[str, str]:
    """For threads that were parsed another way: the new key of each whose text leaves no doubt."""
    before, after = ({case.key: case for case in side} for side in (old, new))
    gone, come = before.keys() - after.keys() - kept, after.keys() - before.keys() - kept
    likenesses: list[Callable[[Case], Hashable]] = [
        lambda case: (case.id, case.text),
        lambda case: case.text,
    ]
    moves: dict[str, str] = {}
    for likeness in likenesses:
        alike: dict[Hashable, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
        for key in gone - moves.keys():
            alike[likeness(before[key])][0].append(key)
        for key in come - set(moves.values()):
            alike[likeness(after[key])][1].append(key)
        pairs = (pair for pair in alike.values() if len(pair[0]) == len(pair[1]) == 1)
        moves |= {was: now for (was,), (now,) in pairs if before[was].text.strip()}
    return moves


def _names_in(edits: Any) -> Iterator[str]:
    """The keys of nested mappings. A thread has been worked on if its content id is among them."""
    if isinstance(edits, dict):
        for name, value in edits.items():
            yield name
            yield from _names_in(value)


def _rekeyed(edits: Any, moves: Mapping[str, str | None]) -> Any:
    """Nested mappings with some keys renamed, or dropped where the new name is None."""
    if not isinstance(edits, dict) or not moves:
        return edits
    unmoved_first = sorted(edits, key=moves.__contains__)
    renamed = ((moves.get(name, name), edits[name]) for name in unmoved_first)
    return {name: _rekeyed(value, moves) for name, value in renamed if name is not None}


def _keys(load: Load) -> set[str]:
    return {case.key for case in load.cases}


def _size(case: Case) -> int:
    return len(case.posts if isinstance(case, Cascade) else case.evidence)


def _digest(upload: Upload) -> str:
    return hashlib.sha256(upload.content).hexdigest()[:16]
