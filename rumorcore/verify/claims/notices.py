"""Reasons for caution about a claim's verdict."""

import datetime
from collections.abc import Collection, Iterator, Mapping, Sequence

from rumorcore.core import Claim, Notice
from rumorcore.models.evidence.head import BEARINGS
from rumorcore.models.get.featurizer import CLAIM_WORDS, EXCERPT_WORDS
from rumorcore.verify.claims.dates import over_a_year_apart
from rumorcore.verify.claims.reading import PassageReading
from rumorcore.verify.claims.verdict import Verdict

Days = Mapping[int, datetime.date]


def language_notice(
    readings: Sequence[PassageReading], measured: Collection[str]
) -> Iterator[Notice]:
    if codes := sorted({reading.language for reading in readings} - set(measured)):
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
    judged = claim.as_of or datetime.date.today()
    return [index for index, day in days.items() if over_a_year_apart(day, judged)]


def age_notice(claim: Claim, days: Days) -> Iterator[Notice]:
    if old := old_passages(claim, days):
        judged = f"the as-of date, {claim.as_of}" if claim.as_of else "today"
        yield Notice(
            code="old-evidence",
            message=f"Some evidence is old, and things may have changed: {_numbered(old, days)} "
            f"{'dates' if len(old) == 1 else 'date'} from over a year before {judged}.",
        )


def windows_notice(readings: Sequence[PassageReading]) -> Iterator[Notice]:
    if any(reading.partial for reading in readings):
        yield Notice(
            code="text-cut",
            message="Long articles were cut to their title, opening and ending, and the stretches "
            "closest to the claim.",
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
