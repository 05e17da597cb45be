"""Each passage's bearing on a claim, from any reader."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from rumorcore.backends.transformer import Progress
from rumorcore.core import Claim, Evidence
from rumorcore.core.prediction import Basis, Bearing, PassageFinding
from rumorcore.core.text.words import forms_of
from rumorcore.models.evidence.protocol import REPORTS, Passage, PassageReader, Reading
from rumorcore.verify.claims.joining import joined, snippets_among

_THREE_WAYS: tuple[Bearing, ...] = ("supports", "refutes", "neither")


@dataclass(frozen=True, kw_only=True)
class PassageReading(Reading):
    index: int
    """Its place in the claim's evidence."""
    basis: Basis = "reading"

    def finding(self) -> PassageFinding:
        return PassageFinding(
            index=self.index,
            bearing=_THREE_WAYS[min(self.bearing, REPORTS)],
            probabilities=dict(zip(_THREE_WAYS, self.three_ways.tolist(), strict=True)),
            sentence=self.sentence,
            only_reports=self.bearing == REPORTS,
            basis=self.basis,
            reasons=self.reasons,
        )


def read_claims(
    reader: PassageReader, claims: Sequence[Claim], progress: Progress | None = None
) -> list[list[PassageReading]]:
    """For each claim, the passages that are in use."""
    in_use = [_in_use(claim) for claim in claims]
    passages = [
        Passage(claim.claim, piece)
        for claim, pieces in zip(claims, in_use, strict=True)
        for piece in pieces.values()
    ]
    readings = iter(reader.read(passages, progress))
    return [
        _with_joined(reader, claim, _numbered(pieces, list(islice(readings, len(pieces)))))
        for claim, pieces in zip(claims, in_use, strict=True)
    ]


def read_each(reader: PassageReader, claim: Claim) -> Iterator[PassageReading]:
    """The same readings of one claim, each as soon as it is made."""

    def read(pieces: dict[int, Evidence]) -> dict[int, PassageReading]:
        return _numbered(pieces, reader.read([Passage(claim.claim, p) for p in pieces.values()]))

    pieces = _in_use(claim)
    short = {own.index: own for own in _with_joined(reader, claim, read(snippets_among(pieces)))}
    for index, piece in pieces.items():
        yield short.get(index) or read({index: piece})[index]


def _in_use(claim: Claim) -> dict[int, Evidence]:
    return {index: piece for index, piece in enumerate(claim.evidence) if piece.in_use}


def _numbered(pieces: dict[int, Evidence], read: Sequence[Reading]) -> dict[int, PassageReading]:
    pairs = zip(pieces, read, strict=True)
    return {index: PassageReading(**vars(reading), index=index) for index, reading in pairs}


def _with_joined(
    reader: PassageReader, claim: Claim, alone: dict[int, PassageReading]
) -> list[PassageReading]:
    """Where no short passage takes a side, they are read together.

    If they then decide, the one with the deciding sentence takes that bearing.
    """
    snippets = snippets_among({index: claim.evidence[index] for index in alone})
    if snippets and not any(alone[index].takes_side for index in snippets):
        (together,) = reader.read([Passage(claim.claim, joined(snippets))])
        if together.takes_side:
            said = set(forms_of(together.sentence))
            index = max(snippets, key=lambda at: len(said & set(forms_of(snippets[at].text))))
            alone = alone | {index: PassageReading(**vars(together), index=index, basis="joined")}
    return list(alone.values())
