"""A person's changes to a case. Each returns a new case, in a time that ignores a thread's size."""

from collections.abc import Iterable, Mapping
from datetime import date
from typing import Any, TypeVar

from rumorcore.core import Cascade, Case, Claim, Evidence, Quote, Review
from rumorcore.core.review import ReviewedBearing, Stance
from rumorcore.desk.items import title_of

K = TypeVar("K")
V = TypeVar("V")


def review_of(case: Case) -> Review:
    return case.review or Review()


def claim_of(case: Case) -> Claim:
    """The case as a claim, finished or not. A thread's is its source post, unless reworded."""
    if isinstance(case, Claim):
        return case
    return Claim(
        id=case.id,
        claim=title_of(case),
        speaker=case.speaker,
        evidence=case.evidence,
        as_of=case.as_of,
        review=review_of(case),
    )


def with_fields(case: Case, **fields: Any) -> Case:
    if isinstance(case, Claim):
        # Only a claim that has a review may be empty.
        unworded = not fields.get("claim", case.claim).strip()
        return case.replace(**({"review": review_of(case)} if unworded else {}) | fields)
    if "posts" in fields:
        return case.replace(**fields)
    checked = Cascade(posts=[case.source], **fields)
    return case.model_copy(update={name: getattr(checked, name) for name in fields})


def with_review(case: Case, **fields: Any) -> Case:
    """A change to the rating or the conclusion dates the review today."""
    if fields.keys() & {"rating", "conclusion"}:
        fields = {"date": date.today()} | fields
    return with_fields(case, review=Review(**dict(review_of(case)) | fields))


def with_stance(case: Case, post_id: str, stance: Stance | None) -> Case:
    """None gives the post back to the model's reading."""
    return with_review(case, stances=_with_entry(review_of(case).stances, post_id, stance))


def with_bearing(case: Case, index: int, bearing: ReviewedBearing | None) -> Case:
    return with_review(case, bearings=_with_entry(review_of(case).bearings, index, bearing))


def with_quote(case: Case, quote: Quote, quoted: bool = True) -> Case:
    quotes = review_of(case).quotes
    if quoted == (quote in quotes):
        return case
    others = [other for other in quotes if other != quote]
    return with_review(case, quotes=[*others, quote] if quoted else others)


def with_more_evidence(case: Case, pieces: Iterable[Evidence]) -> Case:
    return with_fields(case, evidence=[*case.evidence, *pieces])


def with_passage(case: Case, index: int, **fields: Any) -> Case:
    """The index after the last adds a passage."""
    evidence = list(case.evidence)
    earlier = dict(evidence[index]) if index < len(evidence) else {"text": ""}
    evidence[index : index + 1] = [Evidence(**earlier | fields)]
    return with_fields(case, evidence=evidence)


def without_passage(case: Case, index: int) -> Case:
    """Corrections and quotations name a passage by its place, so the later ones move up."""
    kept = [at for at in range(len(case.evidence)) if at != index]
    places = {old: new for new, old in enumerate(kept)}
    case = with_fields(case, evidence=[case.evidence[at] for at in kept])
    if case.review is None:
        return case
    bearings = {places[at]: bearing for at, bearing in case.review.bearings.items() if at in places}
    quotes = [
        quote if quote.passage is None else Quote(passage=places[quote.passage], text=quote.text)
        for quote in case.review.quotes
        if quote.passage is None or quote.passage in places
    ]
    return with_review(case, bearings=bearings, quotes=quotes)


def _with_entry(entries: Mapping[K, V], key: K, value: V | None) -> dict[K, V]:
    others = {other: kept for other, kept in entries.items() if other != key}
    return others if value is None else others | {key: value}
