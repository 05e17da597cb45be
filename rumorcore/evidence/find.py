"""Finding evidence for a case: what the sources give, ranked and without copies."""

from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import NamedTuple

from rumorcore.core import Cascade, Case, Evidence, limits
from rumorcore.core.errors import InputError
from rumorcore.evidence.gathering import Gathered, gather
from rumorcore.evidence.items import page_key
from rumorcore.evidence.origins import DISPUTING, OWN_PAGE
from rumorcore.evidence.pieces import are_copies, piece_of
from rumorcore.evidence.sources import sources_for
from rumorcore.evidence.sources.base import Search
from rumorcore.evidence.sources.thread_links import own_links
from rumorcore.evidence.wording import keywords_of

_MOST_SEARCH_RESULTS = 5


@dataclass(frozen=True)
class Outcome:
    """How one source fared."""

    source: str
    title: str
    added: int
    copies: int
    """What it found that the case, or another source, already had."""
    problems: list[str]

    def __str__(self) -> str:
        counts = {"found": self.added, "already here": self.copies}
        found = ", ".join(f"{count:,} {words}" for words, count in counts.items() if count)
        sentences = [f"{found or 'Nothing found'}."] if found or not self.problems else []
        return " ".join([f"{self.title}:", *sentences, *self.problems])


@dataclass(frozen=True)
class Findings:
    case: Case
    """The case, with what was found after the evidence that it had."""
    evidence: list[Evidence]
    """The new pieces, best first. One that is not `enabled` is there to be shown, not read."""
    outcomes: list[Outcome]


class _Found(NamedTuple):
    source: str
    piece: Evidence
    score: float

    def rank(self) -> tuple[bool, bool, bool, float, int, str]:
        """The link settles a tie, since pages arrive in any order."""
        piece = self.piece
        same_claim = bool(piece.checked and piece.checked.same_claim)
        disputes = piece.found_by in DISPUTING
        score = round(self.score, 3)
        return (same_claim, piece.enabled, disputes, score, len(piece.text), piece.url or "")


def find(
    search: Search, names: Collection[str] | None = None, latest: Callable[[], Case] | None = None
) -> Findings:
    """`latest` gives the case as it is after the search, if it may be edited meanwhile."""
    if not keywords_of(search.query):
        raise InputError("There is no claim to search for. Write the statement to check.")
    gathered = gather(search, sources_for(search, names))
    found = _set_apart(search, [judged for each in gathered for judged in _judged(search, each)])
    case = latest() if latest else search.case
    evidence = list(case.evidence)
    added: Counter[str] = Counter()
    copies: Counter[str] = Counter()
    full = set()
    for source, piece, _ in sorted(found, key=_Found.rank, reverse=True):
        at = next((at for at, held in enumerate(evidence) if are_copies(piece, held)), None)
        if at is not None:
            evidence[at] = _compared_again(evidence[at], piece)
            copies[source] += 1
        elif len(evidence) < limits.PASSAGES.most:
            evidence.append(piece)
            added[source] += 1
        else:
            full.add(source)
    outcomes = []
    for result in gathered:
        name = result.source.name
        problems = result.problems + ([str(limits.PASSAGES.refusal())] if name in full else [])
        outcomes.append(Outcome(name, result.source.title, added[name], copies[name], problems))
    return Findings(case.replace(evidence=evidence), evidence[len(case.evidence) :], outcomes)


def _judged(search: Search, gathered: Gathered) -> list[_Found]:
    """All that was cited, and the nearest few of what was searched for."""
    matcher, cited, searched = search.library.matcher, [], []
    for lead in gathered.leads:
        for match in matcher.matches(search.query, matcher.nearest(search.query, [lead.item], 1)):
            found = _Found(gathered.source.name, piece_of(lead, match, search.wording), match.score)
            if lead.cited:
                cited.append(found)
            elif match.related:
                searched.append(found)
    return cited + sorted(searched, key=_Found.rank, reverse=True)[:_MOST_SEARCH_RESULTS]


def _set_apart(search: Search, found: list[_Found]) -> list[_Found]:
    """A rumor is no evidence for itself, whichever source found its page or a copy of it."""
    post = [search.case.source.url] if isinstance(search.case, Cascade) else []
    keys = {page_key(link) for link in [*own_links(search), *post] if link}
    pages = [each.piece for each in found if each.piece.found_by == OWN_PAGE]

    def is_own(piece: Evidence) -> bool:
        return page_key(piece.url) in keys or any(are_copies(piece, page) for page in pages)

    apart = {"found_by": OWN_PAGE, "enabled": False, "rating_means": None}
    return [
        each._replace(piece=each.piece.model_copy(update=apart)) if is_own(each.piece) else each
        for each in found
    ]


def _compared_again(held: Evidence, new: Evidence) -> Evidence:
    """After the claim is reworded, a check may be the same claim no longer, or at last."""
    if not (held.checked and new.checked) or held.checked.against == new.checked.against:
        return held
    fields = ("checked", "rating", "rating_means", "enabled")
    return held.model_copy(update={name: getattr(new, name) for name in fields})
