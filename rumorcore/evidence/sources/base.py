"""What every source of evidence is given, and what it gives back."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from rumorcore.core import Case, Claim, limits
from rumorcore.core.errors import RumorcoreError
from rumorcore.core.settings import Settings
from rumorcore.evidence.items import Item
from rumorcore.evidence.library import Library
from rumorcore.evidence.wording import query_of


@dataclass(frozen=True)
class Search:
    case: Case
    library: Library
    settings: Settings
    links: Sequence[str] = ()
    """Those that the user gave."""
    stances: Mapping[str, str] = field(default_factory=dict)
    """Of a thread's replies, by post id."""
    rated: Sequence[Claim] = ()
    """The desk's cases that have a rating, as claims."""

    @property
    def wording(self) -> str:
        return self.case.claim or self.case.text[: limits.CLAIM_CHARACTERS.most]

    @property
    def query(self) -> str:
        return query_of(self.wording)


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
    gather: Callable[[Search], Iterable[Lead | RumorcoreError]]
    """It yields an error that costs only a part, and raises one that ends it."""
    applies: Callable[[Search], object]
    """True if it has anywhere to look."""
    outside: str | None = None
    """Its name in `web.settings.SOURCES`, if it sends anything from this computer."""
    sends: Callable[[Search], str] | None = None
    """What it sends and to where, as a sentence."""
