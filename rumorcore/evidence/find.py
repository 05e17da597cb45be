"""Finds evidence for a case: what the sources give, ranked and without copies."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from rumorcore.core import Case, Evidence, limits
from rumorcore.core.errors import InputError
from rumorcore.evidence import pieces
from rumorcore.evidence.gathering import Gathered, gather
from rumorcore.evidence.items import Item, page_key
from rumorcore.evidence.origins import DISPUTING, OWN_PAGE
from rumorcore.evidence.sources import SOURCES
from rumorcore.evidence.sources.base import Lead, Search
from rumorcore.evidence.sources.links import own_links

_MOST_A_CLAIM = 5
"""Of what one source found by searching."""


@dataclass
class Outcome:
    """How one source fared."""

    source: str
    title: str
    added: int = 0
    copies: int = 0
    """What it found that the case, or another source, already had."""
    problems: list[str] = field(default_factory=list)
    corrections: list[str] = field(default_factory=list)
    """A sentence for each of the case's checks whose rating has changed."""

    def __str__(self) -> str:
        counts = {"found": self.added, "already here": self.copies}
        found = ", ".join(f"{count:,} {words}" for words, count in counts.items() if count)
        sentences = [*([f"{found}."] if found else []), *self.corrections, *self.problems]
        return " ".join([f"{self.title}:", *(sentences or ["Nothing found."])])


@dataclass(frozen=True)
class Findings:
    case: Case
    """The case, with what was found after the evidence that it had."""
    evidence: list[Evidence]
    """The new pieces, best first. One that is not `enabled` is there to be shown, not read."""
    outcomes: list[Outcome]
    advice: list[str]
    """For each source that is not set up: what it would add, and how to switch it on."""


class _Found(NamedTuple):
    source: str
    piece: Evidence
    wording: str
    score: float
    related: bool

    def rank(self) -> tuple[bool, bool, bool, bool, float, int, str]:
        """The link settles a tie, since pages arrive in any order."""
        piece = self.piece
        counts, same = bool(piece.rating_means), bool(piece.checked and piece.checked.same_claim)
        disputes, score = piece.found_by in DISPUTING, round(self.score, 3)
        return (counts, same, piece.enabled, disputes, score, len(piece.text), piece.url or "")


def advice_for(search: Search) -> list[str]:
    return [own.setup for own in SOURCES.values() if own.setup and not own.applies(search)]


def find(
    search: Search, latest: Callable[[], Case] | None = None, *, unasked: bool = False
) -> Findings:
    """Ask the chosen sources, and compare the case's past checks with its claim again.

    Args:
        latest: Gives the case as it is after the search, if it may be edited meanwhile.
        unasked: Nobody pressed a button, so nothing is added that the user has removed.
    """
    if not search.queries:
        raise InputError("There is no claim to search for. Write the statement to check.")
    chosen = [own for own in SOURCES.values() if own.name in search.chosen and own.gather]
    gathered = gather(search, [source for source in chosen if source.applies(search)])
    found = _set_apart(search, [judged for each in gathered for judged in _judged(search, each)])
    outcomes = {
        own.source.name: Outcome(own.source.name, own.source.title, problems=own.problems)
        for own in gathered
    }
    case = latest() if latest else search.case
    evidence = [_compared_again(search, piece) for piece in case.evidence]
    offered, refreshed = list(case.offered), set()
    for source, piece, *_ in sorted(found, key=_Found.rank, reverse=True):
        outcome, mark = outcomes[source], pieces.mark_of(piece)
        copies = (at for at, held in enumerate(evidence) if pieces.are_copies(piece, held))
        if (at := next(copies, None)) is not None:
            held = evidence[at]
            if at < len(case.evidence) and at not in refreshed and _speaks_for(piece, held):
                evidence[at] = pieces.updated(held, piece)
                refreshed.add(at)
            if held.rating == evidence[at].rating:
                outcome.copies += 1
            else:
                was, now = held.rating or "nothing", piece.rating or "nothing"
                outcome.corrections.append(f"A check was corrected from “{was}” to “{now}”.")
        elif unasked and mark in offered:
            continue
        elif len(evidence) < limits.PASSAGES.most:
            evidence.append(piece)
            outcome.added += 1
        elif (full := str(limits.PASSAGES.refusal())) not in outcome.problems:
            outcome.problems.append(full)
        if piece in evidence and not SOURCES[source].outside and mark not in offered:
            offered.append(mark)
    changed = (
        case if evidence == case.evidence else case.replace(evidence=evidence, offered=offered)
    )
    new = evidence[len(case.evidence) :]
    return Findings(changed, new, list(outcomes.values()), advice_for(search))


def _best_match(search: Search, source: str, lead: Lead) -> _Found:
    """Against the claim that it bears on most. A separate claim comes before the whole post."""
    matcher, trusted, found = search.library.matcher, search.library.trusted(), []
    for wording, query in search.queries.items():
        for match in matcher.matches(query, matcher.nearest(query, [lead.item], 1), trusted):
            piece = pieces.piece_of(match, wording, lead.found_by, lead.cited)
            found.append(_Found(source, piece, wording, match.score, match.related))

    def fit(own: _Found) -> tuple[object, ...]:
        return (*own.rank()[:2], own.related, own.wording in search.claims, own.score)

    return max(found, key=fit)


def _judged(search: Search, gathered: Gathered) -> list[_Found]:
    """All that was cited, and the nearest few of what was searched for."""
    kept: list[_Found] = []
    searched: dict[str, list[_Found]] = {}
    for lead in _distinct(gathered.leads):
        found = _best_match(search, gathered.source.name, lead)
        if lead.cited:
            kept.append(found)
        elif found.related:
            searched.setdefault(found.wording, []).append(found)
    for own in searched.values():
        kept += sorted(own, key=_Found.rank, reverse=True)[:_MOST_A_CLAIM]
    return kept


def _distinct(leads: list[Lead]) -> list[Lead]:
    """Each once, and none that has no words to compare."""
    by_item: dict[Item, Lead] = {lead.item: lead for lead in reversed(leads)}
    return [lead for lead in by_item.values() if lead.item.passages()]


def _set_apart(search: Search, found: list[_Found]) -> list[_Found]:
    """A rumor is no evidence for itself, whichever source found its page or a copy of it."""
    keys = set(map(page_key, own_links(search)))
    known = [*search.case.evidence, *(each.piece for each in found)]
    pages = [piece for piece in known if piece.found_by == OWN_PAGE]

    def is_own(piece: Evidence) -> bool:
        return page_key(piece.url) in keys or any(pieces.are_copies(piece, own) for own in pages)

    apart = {"found_by": OWN_PAGE, "enabled": False, "rating_means": None}
    return [
        each._replace(piece=each.piece.model_copy(update=apart)) if is_own(each.piece) else each
        for each in found
    ]


def _compared_again(search: Search, held: Evidence) -> Evidence:
    """The claim may have been reworded since, or the check's site trusted or distrusted."""
    if not held.checked or held.found_by == OWN_PAGE or not held.checked.claim.strip():
        return held
    if held.checked.imported and held.checked.against in (search.claims or search.queries):
        return held
    cited = held.found_by not in SOURCES or held.found_by in DISPUTING
    lead = Lead(pieces.item_of(held), held.found_by, cited)
    return pieces.updated(held, _best_match(search, "", lead).piece)


def _speaks_for(new: Evidence, held: Evidence) -> bool:
    """A check is corrected by its own source or by an imported one, and never by a stranger."""
    if not (new.checked and held.checked) or OWN_PAGE in (new.found_by, held.found_by):
        return False
    return new.found_by == held.found_by or (new.checked.imported and not held.checked.imported)
