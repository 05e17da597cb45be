"""The parts of a passage that are read against a claim.

A short passage is read whole. An article's finding is usually in its title, its lead or its last
paragraphs, while its closest match to the claim is the quotation. So an article is read in several
windows, and the reader weighs them against each other.
"""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Literal, NamedTuple

from rumorcore.core import Evidence
from rumorcore.core.text.sentences import sentences_of
from rumorcore.core.text.words import stems_of
from rumorcore.ingest.articles.article import dateline

Place = Literal["whole", "opening", "middle", "closing"]
PLACES: tuple[Place, ...] = ("whole", "opening", "middle", "closing")

WHOLE_CHARACTERS = 1_000
_OPENING_CHARACTERS = 450
_MIDDLE_CHARACTERS = 500
_CLOSING_CHARACTERS = 550
_SECOND_MIDDLE_FROM = 3_000
SNIPPET_CHARACTERS = 400
_JOINED_CHARACTERS = 1_200


class Window(NamedTuple):
    """Consecutive sentences of one passage."""

    place: Place
    sentences: tuple[str, ...]


class Windows(NamedTuple):
    windows: list[Window]
    partial: bool
    """Some sentences were searched but are in no window."""


def windows_of(claim: str, piece: Evidence) -> Windows:
    sentences = _sentences_to_read(piece)
    title = " ".join((piece.title or "").split())[:_OPENING_CHARACTERS]
    heading = [title] if title and not " ".join(sentences[:3]).startswith(title) else []
    if sum(map(len, sentences)) <= WHOLE_CHARACTERS:
        return Windows([Window("whole", (*heading, *sentences))], partial=False)

    opening = _take(sentences, range(len(sentences)), _OPENING_CHARACTERS)
    closing = _take(sentences, range(len(sentences) - 1, opening[-1], -1), _CLOSING_CHARACTERS)
    unread = set(range(len(sentences))) - {*opening, *closing}
    closeness = closeness_of(claim, sentences)
    middles = []
    for _ in range(1 if len(piece.text) < _SECOND_MIDDLE_FROM else 2):
        if unread:
            # Starting on the closest sentence, a window goes on to whatever rebuts it.
            closest = max(sorted(unread), key=closeness.__getitem__)
            middles.append(_take(sentences, _run_from(closest, unread), _MIDDLE_CHARACTERS))
            unread -= set(middles[-1])

    def said(span: Iterable[int]) -> tuple[str, ...]:
        return tuple(sentences[at] for at in sorted(span))

    windows = [Window("opening", (*heading, *said(opening)))]
    windows += [Window("middle", said(span)) for span in sorted(middles)]
    if closing:
        windows.append(Window("closing", said(closing)))
    return Windows(windows, partial=bool(unread))


def closeness_of(claim: str, sentences: Sequence[str]) -> list[float]:
    """How much of the claim each sentence has. Words that few of them have count for more."""
    claim_stems = stems_of(claim)
    shared = [claim_stems & stems_of(sentence) for sentence in sentences]
    counts = Counter(stem for stems in shared for stem in stems)
    return [
        sum(math.log(1 + len(sentences) / counts[stem]) for stem in sorted(stems))
        for stems in shared
    ]


def snippets_to_join(pieces: dict[int, Evidence]) -> dict[int, list[str]]:
    """The sentences of as many short passages as are read together, or none if under two."""
    chosen: dict[int, list[str]] = {}
    room = _JOINED_CHARACTERS
    for index, piece in pieces.items():
        if len(piece.text) <= min(SNIPPET_CHARACTERS, room):
            chosen[index] = _sentences_to_read(piece)
            room -= len(piece.text)
    return chosen if len(chosen) > 1 else {}


def joined_window(snippets: dict[int, list[str]]) -> Window:
    return Window("whole", tuple(chain.from_iterable(snippets.values())))


def _sentences_to_read(piece: Evidence) -> list[str]:
    """Less a line that only dates the page, which a model takes for the date of the event."""
    first, _, rest = piece.text.strip().partition("\n")
    return sentences_of(rest if rest and dateline([first]) else piece.text)


def _run_from(start: int, unread: set[int]) -> Iterable[int]:
    while start in unread:
        yield start
        start += 1


def _take(sentences: Sequence[str], order: Iterable[int], characters: int) -> list[int]:
    """The first of `order`, and as many more as fit."""
    taken: list[int] = []
    for at in order:
        characters -= len(sentences[at])
        if taken and characters < 0:
            break
        taken.append(at)
    return taken
