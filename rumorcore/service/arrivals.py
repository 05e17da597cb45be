"""Turns whatever a user brings into a case: a claim, a link, a thread, a picture, a recording."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from rumorcore.core import Case, Claim, Evidence, Review
from rumorcore.core.errors import InputError, RumorcoreError
from rumorcore.core.picture import pictures_in, same_picture
from rumorcore.core.settings import Settings
from rumorcore.desk import Collection, Desk, edits
from rumorcore.evidence.items import Item
from rumorcore.evidence.library import Library
from rumorcore.ingest import Upload, links, media
from rumorcore.ingest.articles.article import Progress
from rumorcore.ingest.articles.kinds import kind_of
from rumorcore.ingest.outline import has_outline_signs
from rumorcore.service.files import Intake
from rumorcore.verify.messages import offered_claims

_JSON = re.compile(r"\{|\[\s*(?:\{|\[)")
_EXPORT_ENDINGS = (".json", ".jsonl", ".ndjson", ".js", ".zip", ".gz", ".xz", ".bz2")
_WORDS_OF_A_POST = 6
_MOST_SIGHTINGS = 5


@dataclass
class Arrival:
    case: Case | None
    """None if nothing could be read."""
    errors: list[RumorcoreError] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def take(
    text: str, uploads: Sequence[Upload], settings: Settings, progress: Progress | None = None
) -> Arrival | Intake:
    """One claim from some words and files, or an `Intake` if they hold threads or saved cases.

    Pictures, recordings and emails are the rumor, so their words join the claim. Articles and
    tables of figures are its evidence.
    """
    text = text.strip()
    if not uploads and links.is_link(text):
        if links.is_platform_link(text):
            return Intake.of_text(text, settings)
        return Arrival(Claim(claim="", evidence=[links.read_page(text, settings)], review=Review()))
    if not uploads and ("\n" in text or _JSON.match(text)):
        found = Intake.of_text(text)
        if _JSON.match(text) or _holds_threads(text, found):
            return found
    if found_in_files := _cases_among(uploads, has_claim=bool(text)):
        return found_in_files

    message = media.Message([text])
    errors: list[RumorcoreError] = []
    documents = [own for own in uploads if not media.is_message(own.content, own.name)]
    for upload in (own for own in uploads if own not in documents):
        try:
            message.add(upload, progress)
        except RumorcoreError as error:
            errors.append(media.named(upload, error))
    pieces, failed = evidence_in(documents, progress)
    errors += failed
    if len(uploads) == 1 and not text and _is_plain_text(uploads[0]):
        message.texts += [piece.text for piece in pieces]
    else:
        message.evidence += pieces
    if not (message.text or message.pictures or message.evidence):
        return Arrival(None, errors or [InputError(" ".join(message.notes) or "It holds no text.")])
    claim = message.claim()
    if claim.claim == message.text:
        return Arrival(claim, errors, claim.notes)
    ticked = [own for own in offered_claims(message.text) if own.enabled]
    return Arrival(edits.with_review(claim, claims=ticked), errors, claim.notes)


def holds_cases(upload: Upload) -> bool:
    """Whether a file that is dropped on a claim is to be opened, and is no evidence for it."""
    return _cases_among([upload], has_claim=True) is not None


def _cases_among(uploads: Sequence[Upload], has_claim: bool) -> Intake | None:
    """What the files hold, if any of them is an export, a table of posts or a saved case."""
    others = [
        own for own in uploads if media.is_table(own) or _is_plain_text(own) or _is_export(own)
    ]
    if not others:
        return None
    found = Intake.of(others)
    texts = (own.content.decode(errors="replace").lstrip("\ufeff \n") for own in others)
    cells = (cell for _, table in found.tables for _, row in table.sheet.rows for cell in row)
    # A table of posts whose columns are not recognised is asked about, unless a claim awaits it.
    may_be_posts = not has_claim and any(len(own.split()) >= _WORDS_OF_A_POST for own in cells)
    is_asked = not has_claim and found.questions and not found.tables
    holds_any = any(_JSON.match(own) or _holds_threads(own, found) for own in texts)
    if not (holds_any or may_be_posts or is_asked or any(map(_is_export, others))):
        return None
    return found if len(others) == len(uploads) else Intake.of(uploads)


def _is_export(upload: Upload) -> bool:
    return upload.name.lower().endswith(_EXPORT_ENDINGS)


def _is_plain_text(upload: Upload) -> bool:
    return kind_of(upload.content, upload.name) is None and not media.is_table(upload)


def _holds_threads(text: str, found: Intake) -> bool:
    """Bare lines are one post's paragraphs. A thread has indents, columns or a chat's times."""
    is_timed = any(case.kind == "cascade" and case.source.time for case in found.cases)
    return bool(found.cases and (has_outline_signs(text) or found.tables or is_timed))


def evidence_in(
    uploads: Iterable[Upload], progress: Progress | None
) -> tuple[list[Evidence], list[RumorcoreError]]:
    """The passages in some files, and why any others could not be read."""
    found = [own for upload in uploads for own in media.read_evidence(upload, progress=progress)]
    errors = [own for own in found if isinstance(own, RumorcoreError)]
    return [own for own in found if isinstance(own, Evidence)], errors


def with_evidence(case: Case, pieces: Iterable[Evidence]) -> Case:
    """Each piece fills a passage that has no text yet, whose typed title and source stand."""
    for piece in pieces:
        evidence = case.evidence
        empty = (at for at, own in enumerate(evidence) if not (own.text.strip() or own.found_by))
        if (index := next(empty, None)) is not None:
            typed = evidence[index].model_dump(exclude_defaults=True, exclude={"text"})
            case = edits.with_passage(case, index, **dict(piece) | typed)
        elif all(own.text != piece.text for own in evidence):
            case = edits.with_more_evidence(case, [piece])
    return case


@dataclass(frozen=True)
class Sighting:
    """An earlier case on the desk, or a check in the library, that has the same picture."""

    claim: str
    rating: str | None
    case_key: str | None = None
    item: Item | None = None


def seen_before(case: Case, key: str, desk: Desk, library: Library) -> list[Sighting]:
    """Where the pictures of a case have been seen. `key` is the case's own on the desk."""
    if not pictures_in(case):
        return []
    keys = [own for own in cases_picturing(case, desk) if own != key]
    found = []
    for saved in filter(None, map(desk.load, keys[:_MOST_SIGHTINGS])):
        if not isinstance(earlier := saved.item, Collection):
            found.append(Sighting(earlier.wording, edits.review_of(earlier).rating, saved.key))
    items = [own for own in library.pictured() if _has_picture(case, own.picture or "")]
    for item in items[:_MOST_SIGHTINGS]:
        found.append(Sighting(item.claim or item.text or "", item.rating, item=item))
    return found


def cases_picturing(case: Case, desk: Desk) -> list[str]:
    """The keys of the desk's cases that share a picture with this one, the latest first."""
    pictured = desk.pictured() if pictures_in(case) else []
    return list(dict.fromkeys(key for key, hash in pictured if _has_picture(case, hash)))


def _has_picture(case: Case, hash: str) -> bool:
    return any(same_picture(own.hash, hash) for own in pictures_in(case))
