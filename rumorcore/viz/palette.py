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
NEUTRAL = "#9aa5b1"
# Weights are purple, which no default label is. Both ends show on white and on black.
_FAINT, _STRONG = (205, 210, 222), (124, 58, 237)


def styles_of(labels: Iterable[str]) -> dict[str, Style]:
    labels = list(labels)
    others = sorted(label for label in labels if label not in _OURS)
    return {label: _OURS.get(label) or _OTHERS[others.index(label) % 5] for label in labels}


def weight_colour(strength: float) -> str:
    mixed = (
        round(low + (high - low) * strength) for low, high in zip(_FAINT, _STRONG, strict=True)
    )
    return "#{:02x}{:02x}{:02x}".format(*mixed)
