"""Kinds of table, such as posts or fact-checks: their fields, and the tools that write them."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

Cells = dict[str, str]
"""One row's filled cells, by field."""


@lru_cache(maxsize=10_000)
def bare_name(name: str) -> str:
    """A column's name without case, spaces or punctuation."""
    return re.sub(r"[\W_]", "", name.casefold())


def bare_names(names: str) -> frozenset[str]:
    return frozenset(map(bare_name, names.split()))


@dataclass(frozen=True)
class Collector:
    """A tool whose records are flat, in a table or in JSON."""

    name: str
    platform: str
    """Empty where it collects from several."""
    signs: str
    """Its signature: columns that must all be there. `|` separates alternative signatures."""
    columns: Mapping[str, str] = field(default_factory=dict)
    """Each field's columns, of which a row's first filled one counts. "" means that it has none.
    A field that is left out is found by its usual names."""
    rows: str = ""
    """What its rows that answer no other row are: one of `columns.ROW_KINDS`."""
    link: str = ""
    """A post's link, made from its `id` and `handle`."""
    mend: Callable[[list[Cells]], None] | None = None
    """Corrects the rows in place, where the collector has a habit of its own."""


@dataclass(frozen=True, eq=False)
class TableKind:
    noun: str
    """What a row holds, such as "post"."""
    names: Mapping[str, str]
    """Each field's usual column names, best first. Fields take their columns in this order."""
    labels: Mapping[str, str]
    """The fields that a person is offered, as the app names them."""
    collectors: Sequence[Collector] = ()
    choices: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """Fields that take one of some labelled answers, rather than a column."""

    def field_named(self, name: str) -> str:
        """The field that a column of this name most likely holds, or "" for none."""
        return self._ranks.get(bare_name(name), [("", 0)])[0][0]

    def rank_of(self, name: str) -> int:
        """The name's position among its field's usual names."""
        return self._ranks.get(bare_name(name), [("", 0)])[0][1]

    def usual_columns(self, header: Sequence[str]) -> dict[str, list[int]]:
        """For each field, the columns that have one of its usual names, best first."""
        ranked = sorted(
            (rank, at, own)
            for at, name in enumerate(header)
            for own, rank in self._ranks.get(bare_name(name), ())
        )
        found: dict[str, list[int]] = {}
        for _, at, own in ranked:
            found.setdefault(own, []).append(at)
        return found

    def collector_of(self, names: Iterable[str], missing: int = 0) -> Collector | None:
        """The first collector whose signature is among these names, less `missing` of them."""
        return _collector_of(self, tuple(names), missing)

    @cached_property
    def signatures(self) -> list[tuple[Collector, frozenset[str]]]:
        return [(own, bare_names(one)) for own in self.collectors for one in own.signs.split("|")]

    @cached_property
    def _ranks(self) -> dict[str, list[tuple[str, int]]]:
        ranks = defaultdict(list)
        for own, names in self.names.items():
            for rank, name in enumerate(names.split()):
                ranks[bare_name(name)].append((own, rank))
        return dict(ranks)


@lru_cache(maxsize=256)
def _collector_of(kind: TableKind, names: tuple[str, ...], missing: int) -> Collector | None:
    # A nested key also stands for the key that holds it: `caption.text` for `caption`.
    present = {bare_name(part) for name in names for part in (name, name.split(".")[0])}
    for collector, signs in kind.signatures:
        # Part of a short signature is no more than some common names.
        if len(signs - present) <= (missing if len(signs) > 4 else 0):
            return collector
    return None


def column_named(header: Sequence[str], name: str) -> int | None:
    if name in header:
        return header.index(name)
    bare = bare_name(name)
    return next((at for at, own in enumerate(header) if bare and bare_name(own) == bare), None)
