"""Opening, splitting, saving and exporting cases. The app and the commands all go through here."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from pydantic import ValidationError

from rumorcore.core import Cascade, Case, Claim, Review
from rumorcore.core.errors import InputError, LimitError
from rumorcore.core.outputs import Inputs, guard_outputs, write_file, writing
from rumorcore.core.review import ReviewedBearing, SeparateClaim
from rumorcore.core.text.claims import offered_claims
from rumorcore.desk import Collection, Desk, DeskError, Item, Saved, copies, edits
from rumorcore.desk.json_lines import export_lines, parse_lines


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


def claims_of(case: Case) -> list[SeparateClaim]:
    """The claims that a post makes, as the reviewer left them or else as they are offered.

    Empty for a case that makes one claim.
    """
    if claims := edits.review_of(case).claims:
        return claims
    offered = offered_claims(case.wording)
    return offered if sum(claim.enabled for claim in offered) > 1 else []


def claims_to_check(case: Case) -> list[Claim]:
    """What gets a verdict: each ticked claim of a post that makes several, or else the case's one.

    A post of several claims is never judged as one, so with none ticked this is empty.
    """
    whole = case.to_claim()
    if not (claims := claims_of(case)):
        return [whole]
    return [whole.separate(own.text) for own in claims if own.enabled and own.text.strip()]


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
