"""Reasons for caution about a claim's verdict."""

import datetime
from collections.abc import Iterator, Mapping, Sequence

from rumorcore.core import Claim, Notice
from rumorcore.models.evidence.protocol import BEARINGS
from rumorcore.models.get.featurizer import CLAIM_WORDS, EXCERPT_WORDS
from rumorcore.verify.claims.dates import day_judged, over_a_year_apart
from rumorcore.verify.claims.reading import PassageReading
from rumorcore.verify.claims.verdict import Verdict

Days = Mapping[int, datetime.date]


def language_notice(readings: Sequence[PassageReading]) -> Iterator[Notice]:
    if codes := sorted(own.language for own in readings if not own.is_in_measured_language):
        yield Notice(
            code="other-language",
            message=f"The language of the text is not English: it looks like '{codes[0]}'. "
            "Accuracy in that language is unmeasured.",
        )


def conflict_notice(verdict: Verdict, days: Days) -> Iterator[Notice]:
    if verdict.opposing is None:
        return
    sides = sorted([verdict.deciding, verdict.opposing], key=lambda reading: reading.bearing)
    supporting, refuting = (_numbered([reading.index], days) for reading in sides)
    message = f"{supporting} supports the claim, and {refuting} refutes it."
    if verdict.conflicting:
        message = f"The evidence is conflicting: {message}"
    else:
        message = f"The evidence may be conflicting, though one side is read less surely: {message}"
    if len({days.get(reading.index) for reading in sides} - {None}) == len(sides):
        newer = max(sides, key=lambda reading: days[reading.index])
        message += f" The passage that {BEARINGS[newer.bearing]} it is newer."
    yield Notice(code="conflicting-evidence", message=message)


def old_passages(claim: Claim, days: Days) -> list[int]:
    return [index for index, day in days.items() if over_a_year_apart(day, day_judged(claim))]


def age_notice(claim: Claim, days: Days) -> Iterator[Notice]:
    if old := old_passages(claim, days):
        judged = f"the as-of date, {claim.as_of}" if claim.as_of else "today"
        yield Notice(
            code="old-evidence",
            message=f"Some evidence is old, and things may have changed: {_numbered(old, days)} "
            f"{'dates' if len(old) == 1 else 'date'} from over a year before {judged}.",
        )


def later_notice(claim: Claim, days: Days) -> Iterator[Notice]:
    if later := [index for index, day in days.items() if claim.as_of and day > claim.as_of]:
        yield Notice(
            code="later-evidence",
            message=f"Some evidence is later than the as-of date, {claim.as_of}, and may describe "
            f"what happened afterwards: {_numbered(later, days)}.",
        )


def outdated_notice(readings: Sequence[PassageReading], days: Days) -> Iterator[Notice]:
    if outdated := [reading.index for reading in readings if reading.basis == "date"]:
        yield Notice(
            code="outdated-evidence",
            message="The claim is about the present, so evidence from long before it takes no "
            f"side: {_numbered(outdated, days)}. If the claim is older, set its as-of date.",
        )


def unread_notice(readings: Sequence[PassageReading]) -> Iterator[Notice]:
    shares = [
        f"{min(max(own.share_read, 0.01), 0.99):.0%} of passage {own.index + 1}"
        for own in readings
        if own.share_read < 1
    ]
    if shares:
        yield Notice(
            code="text-cut",
            message=f"Only {' and '.join(shares)} was read closely, and the rest may matter. "
            "Paste the part that decides as a passage of its own.",
        )


def excerpts_notice(claim: Claim) -> Iterator[Notice]:
    """For the models that read words, where no evidence reader is in use."""
    if any(len(piece.text.split()) > 1.5 * EXCERPT_WORDS for piece in claim.evidence):
        yield Notice(
            code="text-cut",
            message=f"Long passages were cut to the stretches of {EXCERPT_WORDS} words closest to "
            f"the claim's first {CLAIM_WORDS}.",
        )


def _numbered(indexes: Sequence[int], days: Days) -> str:
    names = [f"{at + 1} ({days[at]})" if at in days else str(at + 1) for at in indexes]
    return f"{'passage' if len(names) == 1 else 'passages'} {', '.join(names)}"
