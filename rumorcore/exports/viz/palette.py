"""One colour and one mark for each label, everywhere. The colours are Okabe and Ito's."""

from collections.abc import Iterable
from typing import NamedTuple


class Style(NamedTuple):
    colour: str
    mark: str


_OURS = {
    "non-rumor": Style("#7f8c99", "○"),
    "true": Style("#0072b2", "✓"),
    "false": Style("#d55e00", "✕"),
    "unverified": Style("#e69f00", "?"),
}
_OTHERS = (
    Style("#009e73", "■"),
    Style("#cc79a7", "▲"),
    Style("#56b4e9", "◆"),
    Style("#8c6d31", "●"),
    Style("#5e4fa2", "▼"),
)
BEARING_STYLES = {
    "supports": _OURS["true"],
    "refutes": _OURS["false"],
    "neither": _OURS["unverified"],
}
STANCE_STYLES = {
    "deny": Style(_OURS["false"].colour, "▼"),
    "query": Style(_OURS["unverified"].colour, "◆"),
    "support": Style(_OURS["true"].colour, "▲"),
    "comment": Style(_OURS["non-rumor"].colour, "●"),
}
STANCE_WORDS = {
    "deny": "denial",
    "query": "question",
    "support": "confirmation",
    "comment": "comment",
}
# These two, and every mixture of them, have a contrast of 3:1 on white and on near black.
NEUTRAL = "#7f8c99"
WEIGHT = "#8b5cf6"
"""Weights are purple, which no default label is."""
UNDECIDED = Style(NEUTRAL, "–")


def styles_of(labels: Iterable[str]) -> dict[str, Style]:
    labels = list(labels)
    others = sorted(label for label in labels if label not in _OURS)
    return {label: _OURS.get(label) or _OTHERS[others.index(label) % 5] for label in labels}


def weight_colour(strength: float) -> str:
    ends = zip(bytes.fromhex(NEUTRAL[1:]), bytes.fromhex(WEIGHT[1:]), strict=True)
    return "#" + bytes(round(low + (high - low) * strength) for low, high in ends).hex()
