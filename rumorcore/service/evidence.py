"""The public call that finds evidence. It joins the library, the desk and the reader of replies."""

import os
from collections.abc import Collection, Sequence
from pathlib import Path

from rumorcore.core import Cascade, Case, Claim
from rumorcore.core.errors import InputError
from rumorcore.core.settings import load_settings
from rumorcore.desk import Desk
from rumorcore.evidence.find import Findings, find
from rumorcore.evidence.library import Library, library_path
from rumorcore.evidence.sources.base import Search
from rumorcore.verify.predictor import Predictor


def find_evidence(
    case: Case | str,
    *,
    links: Sequence[str] = (),
    sources: Collection[str] | None = None,
    library: str | os.PathLike[str] | None = None,
    desk: str | os.PathLike[str] | None = None,
    predictor: Predictor | None = None,
) -> Findings:
    """Search for evidence, and give the case with it added. Outside sources are sent the claim.

    A source that fails says so in `outcomes`, and the others' results stay.

    Args:
        case: A claim, its wording, or a thread, whose source post is the claim.
        links: Pages to read as well.
        sources: Where to look, among "library", "desk", "note", "links", "wikipedia" and "google".
            By default, everywhere that RUMORCORE_FETCH and RUMORCORE_SOURCES allow.
        library: The library's file. By default RUMORCORE_LIBRARY, or the one in the data folder.
        desk: A desk whose rated cases are searched. By default RUMORCORE_DESK, if it is set.
        predictor: Lends the models that it has loaded, and its device.
    """
    case = Claim(claim=case, evidence=[]) if isinstance(case, str) else case
    if not isinstance(case, Cascade | Claim):
        raise InputError("Give one claim or thread, or a claim's wording.")
    predictor = predictor or Predictor()
    settings = load_settings(library=library, desk=desk)
    desk = settings.desk
    rated = Desk(desk).rated_claims() if desk and Path(desk).exists() else []
    search = Search(
        case,
        Library(library_path(settings), predictor.bases),
        settings,
        links=[links] if isinstance(links, str) else links,
        stances=predictor.read_replies([case])[0].stances if isinstance(case, Cascade) else {},
        rated=rated,
    )
    names = [sources] if isinstance(sources, str) else sources
    return find(search, None if names is None else [*names, "pasted"])
