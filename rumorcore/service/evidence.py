"""Finds evidence for a case. The app, the commands and the public call all go through here."""

import os
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import closing
from dataclasses import replace
from typing import TYPE_CHECKING

from rumorcore.core import Cascade, Case, Claim, Evidence
from rumorcore.core.errors import InputError
from rumorcore.core.settings import Settings, load_settings
from rumorcore.desk import Desk
from rumorcore.evidence.find import Findings, find
from rumorcore.evidence.library import Library, library_path
from rumorcore.evidence.origins import OWN_PAGE, origin_of
from rumorcore.evidence.sources import SOURCES
from rumorcore.evidence.sources.base import Search
from rumorcore.ingest.articles import publisher_of
from rumorcore.service.cases import claims_of

if TYPE_CHECKING:
    from rumorcore.backends.bases import Bases
    from rumorcore.verify.predictor import Predictor

LOCAL = [name for name, source in SOURCES.items() if not source.outside]
BY_DEFAULT = [name for name, source in SOURCES.items() if source.by_default]


def find_evidence(
    case: Case | str,
    *,
    links: Sequence[str] = (),
    sources: Collection[str] | None = None,
    library: str | os.PathLike[str] | None = None,
    desk: str | os.PathLike[str] | None = None,
    predictor: "Predictor | None" = None,
) -> Findings:
    """Search for evidence, and give the case with it added. Outside sources are sent the claim.

    A source that fails says so in `outcomes`, and the others' results stay.

    Args:
        case: A claim, its wording, or a thread, whose source post is the claim.
        links: Pages to read as well.
        sources: Where to look, among "library", "desk", "note", "links", "own", "search",
            "wayback", "wikipedia" and "google". By default, all that the settings allow but
            "own", which is the rumor's own site.
        library: The library's file. By default RUMORCORE_LIBRARY, or the one in the data folder.
        desk: A desk whose rated cases are searched. By default the one that the app keeps.
        predictor: Lends the models that it has loaded, and its device.
    """
    from rumorcore.verify.predictor import Predictor

    case = Claim(claim=case, evidence=[]) if isinstance(case, str) else case
    if not isinstance(case, Cascade | Claim):
        raise InputError("Give one claim or thread, or a claim's wording.")
    names = BY_DEFAULT if sources is None else [sources] if isinstance(sources, str) else sources
    if unknown := set(names) - SOURCES.keys():
        raise InputError(f"There is no source '{min(unknown)}'. Choose from {', '.join(SOURCES)}.")
    predictor = predictor or Predictor()
    search = search_in_files(case, load_settings(library=library, desk=desk), predictor.bases)
    links = [links] if isinstance(links, str) else links
    return run(replace(search, links=links, chosen=[*names, "pasted"]), predictor)


def find_for(
    case: Case,
    settings: Settings,
    predictor: "Predictor",
    outside: bool,
    progress: Callable[[int, int], object] | None = None,
) -> Findings:
    """Look in the library and the desk that the settings name, and with `outside` everywhere."""
    search = replace(search_in_files(case, settings, predictor.bases), progress=progress)
    return run(replace(search, chosen=BY_DEFAULT), predictor) if outside else look_locally(search)


def search_in_files(case: Case, settings: Settings, bases: "Bases | None" = None) -> Search:
    """A search of the library and the desk that the settings name."""
    rated = []
    if (path := settings.desk_path) and path.exists():
        with closing(Desk(path)) as desk:
            rated = desk.rated_claims()
    return search_for(case, Library(library_path(settings), bases), settings, rated)


def search_for(
    case: Case, library: Library, settings: Settings, rated: Iterable[Claim], key: str = ""
) -> Search:
    """A search with no source chosen yet. `key` is the case's own among the desk's `rated`."""
    claims = [own.text for own in claims_of(case) if own.enabled and own.text.strip()]
    return Search(case, library, settings, claims, [own for own in rated if own.id != key])


def run(
    search: Search, predictor: "Predictor", latest: Callable[[], Case] | None = None
) -> Findings:
    """Ask the chosen sources. `latest` gives the case as it is by then."""
    cited = SOURCES["links"]
    is_opened = cited.name in search.chosen and cited.is_allowed(search.settings)
    if isinstance(search.case, Cascade) and is_opened and cited.applies(search):
        search = replace(search, stances=predictor.read_replies([search.case])[0].stances)
    return find(search, latest)


def has_local_work(search: Search) -> bool:
    """Whether `look_locally` could change the case. This loads no model."""
    has_checks = any(piece.checked for piece in search.case.evidence)
    return bool(search.queries) and (has_checks or any(SOURCES[n].applies(search) for n in LOCAL))


def look_locally(search: Search, latest: Callable[[], Case] | None = None) -> Findings:
    """What needs no button, since nothing leaves this computer."""
    if not search.queries:
        return Findings(search.case, [], [], [])
    return find(replace(search, chosen=LOCAL), latest, unasked=True)


def untrusted_site(piece: Evidence, trusted: Collection[str]) -> str | None:
    """The site that would have to be trusted for this check's rating to be considered."""
    if not piece.checked or piece.checked.imported or piece.found_by == OWN_PAGE:
        return None
    site = publisher_of(piece.url)
    return site if piece.rating and piece.checked.same_claim and site not in trusted else None


def describe_found(findings: Findings) -> list[str]:
    """Lines for a terminal: how each source fared, and each new piece."""
    lines = list(map(str, findings.outcomes))
    first = len(findings.case.evidence) - len(findings.evidence) + 1
    for number, piece in enumerate(findings.evidence, first):
        about = [piece.title and f"“{piece.title}”", piece.publisher, piece.date or "undated"]
        parts = [origin_of(piece), ", ".join(filter(None, about)), piece.url]
        if piece.checked:
            relation = "Same claim" if piece.checked.same_claim else "Related claim"
            parts += [
                f"{relation}: “{piece.checked.claim}”",
                piece.rating and f"Rated {piece.rating}",
            ]
        if not piece.rating_means and (site := untrusted_site(piece, ())):
            parts.append(f"A plain rating counts once its site is trusted: library trust {site}")
        unread = "" if piece.enabled else " (only shown)"
        lines.append(f"Passage {number}{unread}: {' | '.join(filter(None, parts))}")
    has_evidence = any(piece.in_use for piece in findings.case.evidence)
    return lines if has_evidence else lines + findings.advice
