"""A person's changes to a case. Each returns a new case, and builds no thread's tree again."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from datetime import date
from difflib import get_close_matches
from typing import Any, TypeVar

from rumorcore.core import Case, Claim, Evidence, Quote, Review
from rumorcore.core.judgements import Material, judgements_of, with_judgements
from rumorcore.core.review import Judgement, ReviewedBearing, Stance

K = TypeVar("K")
V = TypeVar("V")


def review_of(case: Case) -> Review:
    return case.review or Review()


def with_fields(case: Case, **fields: Any) -> Case:
    """Rewording a claim lapses its label too. A thread's label is about its source post."""
    wording = fields.get("claim", case.wording)
    if not isinstance(case, Claim) or wording.split() == case.claim.split():
        return case.replace(**fields)
    if case.label:
        label = Judgement(kind="label", value=case.label, claim=case.claim)
        case = with_review(case.replace(label=None), lapsed=[label, *review_of(case).lapsed])
    if not wording.strip():
        fields = {"review": review_of(case)} | fields  # only a claim with a review may be empty
    case = case.replace(**fields)
    labels = [own for own in review_of(case).lapsed if own.kind == "label"]
    return _labelled(case, [own for own in labels if str(own.claim).split() == wording.split()])


def _labelled(case: Case, lapsed: Sequence[Judgement]) -> Case:
    """The case with the first of these lapsed labels, unless it has a label."""
    if case.label or not lapsed:
        return case
    return without_lapsed(case, lapsed[:1]).replace(label=lapsed[0].value)


def with_review(case: Case, **fields: Any) -> Case:
    """A change to the rating or the conclusion dates the review today."""
    if fields.keys() & {"rating", "conclusion"}:
        fields = {"date": date.today()} | fields
    return case.replace(review=Review(**dict(review_of(case)) | fields))


def with_stance(case: Case, post_id: str, stance: Stance | None) -> Case:
    """None gives the post back to the model's reading."""
    return with_review(case, stances=_with_entry(review_of(case).stances, post_id, stance))


def with_bearing(
    case: Case, index: int, bearing: ReviewedBearing | None, claim: str | None = None
) -> Case:
    """Correct a passage's bearing on the case's claim, or on one of its review's `claims`."""
    review = review_of(case)
    if claim is None:
        return with_review(case, bearings=_with_entry(review.bearings, index, bearing))
    bearings = _with_entry(review.claim_bearings.get(claim, {}), index, bearing)
    return with_review(case, claim_bearings=review.claim_bearings | {claim: bearings})


def with_quote(case: Case, quote: Quote, quoted: bool = True) -> Case:
    quotes = review_of(case).quotes
    if quoted == (quote in quotes):
        return case
    others = [other for other in quotes if other != quote]
    return with_review(case, quotes=[*others, quote] if quoted else others)


def with_more_evidence(case: Case, pieces: Iterable[Evidence]) -> Case:
    return case.replace(evidence=[*case.evidence, *pieces])


def with_passage(case: Case, index: int, **fields: Any) -> Case:
    """Change a passage, or add one at the index after the last.

    A new text lapses its corrections, and the quotations that are no longer in it.
    """
    if index >= len(case.evidence):
        return with_more_evidence(case, [Evidence.model_validate({"text": ""} | fields)])
    old, evidence = case.evidence[index], list(case.evidence)
    new = evidence[index] = Evidence(**dict(old) | fields)
    same_text = old.text.split() == new.text.split()

    def place(own: Judgement) -> dict[str, Any] | None:
        still_quoted = own.kind == "quote" and _is_in(str(own.value), new.text)
        return {} if own.passage != index or same_text or still_quoted else None

    return carried(case, place, evidence=evidence)


def without_passage(case: Case, index: int) -> Case:
    """Its corrections and quotations lapse, and keep the passage for when they are restored."""

    def place(own: Judgement) -> dict[str, Any] | None:
        if own.passage is None:
            return {}
        return None if own.passage == index else {"passage": own.passage - (own.passage > index)}

    return carried(case, place, evidence=[*case.evidence[:index], *case.evidence[index + 1 :]])


def carried(case: Case, place: Callable[[Judgement], dict[str, Any] | None], **fields: Any) -> Case:
    """Change a case's passages or posts, where the caller knows what became of each.

    Args:
        case: The case before the change.
        place: For a judgement, the `passage` or `post` to set, if it moved. None lapses it.
        fields: The case's new fields.
    """
    if case.review is None:
        return case.replace(**fields)
    changed = case.replace(**fields, review=Review())
    before, after = case.material, changed.material
    is_removal = len(after.evidence) < len(before.evidence)
    moved = []
    for own in judgements_of(case.review.model_copy(update={"lapsed": []}), before):
        if (update := place(own)) is not None:
            moved.append(_onto(own.model_copy(update=update), after))
            continue
        # An exact copy of its passage may now have the same key, and must not inherit it.
        update = {"replaced": after.place_of(own) is not None}
        if is_removal and own.passage is not None:
            update |= {"removed": before.evidence[own.passage], "successor": ""}
        moved.append(own.model_copy(update=update))
    edited = {} if is_removal else dict(zip(before.passage_keys, after.passage_keys, strict=False))
    moved += [
        own.model_copy(update={"successor": edited.get(own.successor or "", own.successor)})
        for own in case.review.lapsed
    ]
    return changed.replace(review=with_judgements(case.review, moved, after))


def restored(case: Case, chosen: Collection[Judgement]) -> Case:
    """Apply lapsed judgements to the case as it is now. What they displace lapses in turn."""
    case = _labelled(case, [own for own in chosen if own.kind == "label"])
    chosen = [own for own in review_of(case).lapsed if own in chosen]
    for own in chosen:
        if own.removed and case.material.place_of(own) is None:
            case = with_more_evidence(case, [own.removed])
    review, material = review_of(case), case.material
    claims = next((own.value for own in chosen if isinstance(own.value, list)), review.claims)
    back = [
        (own, placed)
        for own in chosen
        if (placed := as_restored(own, material, [claim.text for claim in claims]))
    ]
    others = [own for own in judgements_of(review, material) if own not in [old for old, _ in back]]
    if any(own.kind in ("rating", "conclusion") for own, _ in back):
        review = review.model_copy(update={"date": date.today()})
    judgements = [*(placed for _, placed in back), *others]
    return case.replace(review=with_judgements(review, judgements, material))


def as_restored(lapsed: Judgement, material: Material, claims: Sequence[str]) -> Judgement | None:
    """The judgement on what has taken its subject's place, or None if nothing has."""
    place = material.place_of(lapsed)
    if place is None and lapsed.successor in material.passage_keys:
        place = {"passage": material.passage_keys.index(lapsed.successor or "")}
    if place is None and lapsed.post in material.posts_by_id:
        place = {}
    wordings = claims if lapsed.separate else [material.wording]
    nearest = get_close_matches(lapsed.claim or "", wordings, n=1, cutoff=0)
    if place is None or not nearest:
        return None
    place |= {"claim": None if lapsed.claim is None else nearest[0], "replaced": False}
    own = _onto(lapsed.model_copy(update=place), material)
    if own.kind == "quote" and not _is_in(str(own.value), material.text_of(own)):
        return None
    return own


def without_lapsed(case: Case, chosen: Collection[Judgement]) -> Case:
    return with_review(case, lapsed=[own for own in review_of(case).lapsed if own not in chosen])


def _onto(judgement: Judgement, material: Material) -> Judgement:
    if judgement.subject is None:
        return judgement
    subject = material.subject(judgement.passage, judgement.post)
    return judgement.model_copy(update={"subject": subject, "successor": None, "removed": None})


def _is_in(words: str, text: str) -> bool:
    return " ".join(words.split()) in " ".join(text.split())


def _with_entry(entries: Mapping[K, V], key: K, value: V | None) -> dict[K, V]:
    others = {other: kept for other, kept in entries.items() if other != key}
    return others if value is None else others | {key: value}
