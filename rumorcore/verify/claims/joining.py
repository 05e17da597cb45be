"""Short passages can decide together what none of them decides alone."""

from collections.abc import Mapping

from rumorcore.core import Evidence

SNIPPET_CHARACTERS = 400
_JOINED_CHARACTERS = 1_200


def snippets_among(pieces: Mapping[int, Evidence]) -> dict[int, Evidence]:
    """As many short passages as can be read together, or none if there are under two."""
    chosen = {}
    room = _JOINED_CHARACTERS
    for index, piece in pieces.items():
        if len(piece.text) <= min(SNIPPET_CHARACTERS, room):
            chosen[index] = piece
            room -= len(piece.text)
    return chosen if len(chosen) > 1 else {}


def joined(snippets: Mapping[int, Evidence]) -> Evidence:
    return Evidence(text="\n\n".join(piece.text for piece in snippets.values()))
