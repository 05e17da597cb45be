"""What every source of evidence is given, and what it gives back."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from rumorcore.core import Case, Claim
from rumorcore.core.errors import RumorcoreError
from rumorcore.core.settings import Settings
from rumorcore.evidence.items import Item
from rumorcore.evidence.library import Library
from rumorcore.evidence.wording import keywords_of, query_of
from rumorcore.web import permissions

MOST_CLAIMS = 8
MOST_CLAIMS_SENT = 3


@dataclass(frozen=True)
class Search:
    case: Case
    library: Library
    settings: Settings
    claims: Sequence[str] = ()
    """The separate claims of a post that makes several."""
    rated: Sequence[Claim] = ()
    """The desk's other cases that have a rating, as claims."""
    links: Sequence[str] = ()
    """Those that the user gave."""
    chosen: Collection[str] = ()
    """The names of the sources to ask."""
    stances: Mapping[str, str] = field(default_factory=dict)
    """Of a thread's replies, by post id."""
    answers: dict[str, Any] = field(default_factory=dict)
    """Wikipedia's earlier answers, which it is not asked for again."""
    progress: Callable[[int, int], object] | None = None
    """Called while the library is encoded."""

    @cached_property
    def queries(self) -> dict[str, str]:
        """What is searched for, by its wording: each separate claim, and last the whole."""
        queries = {own: query_of(own) for own in [*self.claims[:MOST_CLAIMS], self.case.wording]}
        return {wording: query for wording, query in queries.items() if keywords_of(query)}

    @property
    def sent_queries(self) -> list[str]:
        """The few that go to outside services. The rest of a message stays here."""
        queries = list(self.queries.values())
        return (queries[:-1] or queries)[:MOST_CLAIMS_SENT]


@dataclass(frozen=True)
class Lead:
    item: Item
    found_by: str | None
    """A key of `origins.ORIGINS`, or None for what the user gave."""
    cited: bool = False
    """Somebody pointed to it, so it is kept however far from the claim it seems."""


@dataclass(frozen=True)
class Source:
    name: str
    title: str
    gather: Callable[[Search], Iterable[Lead | RumorcoreError]] | None
    """It yields an error that costs only a part, and raises one that ends it.

    None for a source that only serves the others.
    """
    applies: Callable[[Search], object]
    """True if it has anywhere to look."""
    outside: str | None = None
    """Its name in `permissions.SOURCES`, if it sends anything from this computer."""
    sends: Callable[[Search], str] | None = None
    """What it sends and to where, as a sentence."""
    by_default: bool = True
    setup: str = ""
    """What it would add, and how to switch it on. Shown while it does not apply."""

    def is_allowed(self, settings: Settings) -> bool:
        return self.outside is None or permissions.is_allowed(settings, self.outside)
