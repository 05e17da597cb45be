"""Opening, splitting, saving and exporting cases. The app and the commands all go through here."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from pydantic import ValidationError

from rumorcore.core import Cascade, Case, Claim, Review
from rumorcore.core.errors import InputError, LimitError
from rumorcore.core.fields import to_day
from rumorcore.core.judgements import judgements_of, with_judgements
from rumorcore.core.outputs import Inputs, guard_outputs, write_file, writing
from rumorcore.core.review import ReviewedBearing, SeparateClaim
from rumorcore.core.text.wording import counted
from rumorcore.desk import Collection, Desk, DeskError, Item, Saved, copies, edits
from rumorcore.desk.json_lines import export_lines, parse_lines
from rumorcore.verify.messages import claims_in, offered_claims
from rumorcore.verify.messages import claims_of as claims_of
from rumorcore.verify.messages import claims_to_check as claims_to_check

_NAMED_IDS = 10


def new_claim(
    wording: str,
    *,
    speaker: str | None = None,
    as_of: str | None = None,
    parts: Sequence[str] = (),
    split: bool = False,
) -> Claim:
    """A typed claim or post, with no evidence yet. One that states nothing is refused.

    Args:
        wording: The statement, or a whole post.
        speaker: Who made it.
        as_of: The day at which it is judged, as typed.
        parts: The post's claims in the user's own words, in place of those that are offered.
        split: Whether to keep the offered claims with the case, and refuse a post with none.
    """
    if as_of is not None and to_day(as_of) is None:
        raise InputError(f"--as-of takes one clear day, such as 2026-03-01, not '{as_of}'.")
    case = Claim(claim=wording, speaker=speaker, evidence=[], as_of=to_day(as_of))
    claims = [SeparateClaim(text=Claim(claim=part, evidence=[]).claim) for part in parts]
    if claims := claims or (offered_claims(wording) if split else []):
        case = case.replace(review=Review(claims=claims))
    elif split and len(set(claims_in(wording))) > 1:
        raise InputError("The post states nothing to check. Word its claim with --part.")
    return case


def one_case(cases: Iterable[Case], case_id: str | None = None) -> Case:
    """The only case, or the one with this id. A thread and a claim together make one case."""
    cases = [case for case in cases if case_id in (None, case.id)]
    match sorted(cases, key=lambda case: case.kind):
        case []:
            raise InputError(f"No case has the id '{case_id}'. `rumorcore convert` lists them.")
        case [only]:
            return only
        case [Cascade() as thread, Claim() as claim]:
            return _with_claim(thread, claim)
    ids = ", ".join(str(case.id) for case in cases[:_NAMED_IDS])
    more = ", …" if len(cases) > _NAMED_IDS else ""
    raise InputError(f"There are {len(cases):,} cases. Choose one with --id: {ids}{more}")


def _with_claim(thread: Cascade, claim: Claim) -> Cascade:
    """The thread, with the claim's wording and evidence. Where both judged, the claim's holds."""
    case = thread.replace(review=None).with_claim(claim)
    case = case.replace(as_of=claim.as_of or case.as_of, pictures=case.pictures + claim.pictures)
    if not (thread.review or claim.review):
        return case
    on_thread, on_claim = edits.review_of(thread), edits.review_of(claim)
    both = judgements_of(on_claim, claim.material) + judgements_of(on_thread, thread.material)
    leading = on_claim if on_claim.has_finding or not thread.review else on_thread
    review = leading.model_copy(update={"names": on_thread.names | on_claim.names})
    review = with_judgements(review, both, case.material)
    case = case.replace(review=review)
    if (count := len(review.lapsed) - len(on_thread.lapsed) - len(on_claim.lapsed)) > 0:
        case.notes.append(
            f"Left out {counted(count, 'judgement')} of the thread's review, since the claim's "
            "wording, evidence and review take the place of the thread's."
        )
    return case


def open_case(desk: Desk, item: Item) -> Saved:
    """The desk's case for this material, with any new replies or passages; or else a new case.

    A file that brings a different review opens beside the saved case, so that both stay whole.
    """
    if isinstance(item, Collection):
        return next(desk.alike(item), None) or desk.add(item)
    # Bare words do not reopen a case that began with them and has since been reworded.
    key = desk.find(item, edited=isinstance(item, Cascade) or bool(item.evidence or item.pictures))
    if key and (saved := desk.load(key)):
        return saved
    is_unworded = isinstance(item, Claim) and not item.claim.strip()
    if not (edits.review_of(item).has_work or is_unworded):
        for saved, case in _same_material(desk, item):
            with suppress(LimitError):  # together they are too large for one case
                return _saved_if_changed(desk, saved, copies.joined(case, item))
    return desk.add(item)


def read_again(desk: Desk, key: str, parsed: Sequence[Case]) -> Saved | None:
    """Give a saved thread the posts of its file, parsed another way. Its review stays.

    Returns None if that thread is not among the cases that the file now gives.
    """
    saved = desk.load(key)
    if not (saved and isinstance(thread := saved.item, Cascade)):
        return None
    threads = [case for case in parsed if isinstance(case, Cascade)]
    same = [own for own in threads if own.source.text == thread.source.text]
    if len(same) != 1:  # another column may have become the text
        same = [own for own in same or threads if own.size == thread.size]
        same = [own for own in same if len(threads) == 1 or own.source.id == thread.source.id]
    if not same:
        return None
    if not (thread.review or thread.evidence or thread.claim):
        # Parsed rightly, it may prove to be a thread that someone has already worked on.
        for other, case in _same_material(desk, same[0]):
            if other.key != key:
                desk.delete(key)
                return _saved_if_changed(desk, other, copies.joined(case, same[0]))
    return _saved_if_changed(desk, saved, copies.joined(thread, same[0], reread=True))


def _same_material(desk: Desk, case: Case) -> Iterator[tuple[Saved, Case]]:
    for saved in desk.alike(case):
        if not isinstance(saved.item, Collection) and copies.is_same(saved.item, case):
            yield saved, saved.item


def _saved_if_changed(desk: Desk, saved: Saved, case: Case) -> Saved:
    return saved if case == saved.item else desk.save(saved, case)


def signed(before: Item, after: Item, name: str | None) -> Item:
    """`after`, naming who changed its review if that is not the same as `before`'s."""
    if isinstance(before, Collection) or isinstance(after, Collection) or not after.review:
        return after
    if after.review == before.review or after.review.changed_by == name:
        return after
    return after.replace(review=after.review.model_copy(update={"changed_by": name}))


def with_claims(case: Case, claims: Sequence[SeparateClaim]) -> Case:
    """The case, split in this way. With no claims, it is split as offered."""
    for claim in claims:
        Claim(claim=claim.text, evidence=[], review=Review())  # refuses one past the limit
    return edits.with_review(case, claims=list(claims))


def with_bearing(
    case: Case, index: int, bearing: ReviewedBearing | None, claim: str | None = None
) -> Case:
    """Correct a passage's bearing on the case's claim, or on one of `claims_of` it."""
    if claim is not None:
        case = with_claims(case, claims_of(case))
    return edits.with_bearing(case, index, bearing, claim)


def guard_case_file(path: Path, case: Claim, inputs: Inputs, overwrite: bool) -> Claim | None:
    """Refuse `path` if it holds other work. Returns the same claim's unreviewed case, if there."""
    earlier = None
    if path.is_file() and not overwrite:
        with suppress(ValidationError, InputError, OSError):
            held = Claim.model_validate_json(content := path.read_bytes())
            is_same = held.claim.split() == case.claim.split() and b'"posts":' not in content
            if is_same and not (edits.review_of(held).has_work or held.notes):
                earlier = held
    guard_outputs([path], inputs, overwrite=overwrite or earlier is not None)
    return earlier


def save_case_file(path: Path, case: Claim, inputs: Inputs = (), overwrite: bool = False) -> None:
    """Write a claim's case. An earlier check's label stays, and so do its passages, unread."""
    saved: Case = case
    if earlier := guard_case_file(path, case, inputs, overwrite):
        unread = [piece.model_copy(update={"enabled": False}) for piece in earlier.evidence]
        saved = copies.joined(case, earlier.replace(evidence=unread))
    write_file(path, f"{saved.to_json()}\n", overwrite=overwrite or earlier is not None)


def export_desk(desk: Desk) -> Iterable[str]:
    """Every case and collection, a line of JSON each."""
    if desk.path and not desk.path.exists():
        raise DeskError(f"There is no desk at {desk.path}. Name one with --desk.")
    return export_lines(desk)


def back_up_desk(desk: Desk, out: Path, overwrite: bool = False) -> None:
    """Write `export_desk` to a file, whole or not at all."""
    guard_outputs([out], [desk.path], overwrite=overwrite)
    lines = export_desk(desk)
    with writing(out, overwrite=overwrite) as file:
        file.writelines(line.encode() for line in lines)


def import_desk(desk: Desk, files: Iterable[BinaryIO]) -> tuple[int, list[str]]:
    """Add what the desk lacks. Returns how many, and notes. One bad line imports nothing."""
    numbered = [entry for file in files for entry in parse_lines(file)]
    notes = [
        f"Line {number:,}: {note}"
        for number, item in numbered
        if not isinstance(item, Collection)
        for note in item.notes
    ]
    return desk.add_new(item for _, item in numbered), notes
