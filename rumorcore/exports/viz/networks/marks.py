"""How the tree and the user graph show a stance and a weight."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from heapq import nlargest
from typing import TYPE_CHECKING, Any

from rumorcore.exports.viz.layout import spacing
from rumorcore.exports.viz.palette import STANCE_STYLES, STANCE_WORDS
from rumorcore.exports.viz.picture import LegendEntry

if TYPE_CHECKING:
    from rumorcore.verify.threads.explanation import Weighting

# With each shape, the size at which it looks as large as the others.
_SHAPES = {
    "deny": ("triangleDown", 1.15),
    "query": ("diamond", 1.35),
    "support": ("triangle", 1.15),
    "comment": ("dot", 0.8),
}
SOURCE: dict[str, Any] = {"shape": "star", "size": 14, "color": "currentColor"}
FADED = 0.15
ALWAYS_LABELLED = 1e6
_HEAVIEST = 5
_STANCE_RANKS = {"deny": 0.5, "query": 0.1, "support": 0.15, "comment": 0.0}


def stance_mark(stance: str, strength: float | None, nodes: int) -> dict[str, Any]:
    """A node's options, in a picture of so many nodes."""
    shape, factor = _SHAPES[stance]
    size = (2.6 + spacing(nodes) / 11) * factor * (0.9 + 0.5 * (strength or 0))
    return {"shape": shape, "size": round(size, 1), "color": STANCE_STYLES[stance].colour}


def stance_legend(stances: Iterable[str]) -> list[LegendEntry]:
    present = set(stances)
    return [
        LegendEntry(style.mark, STANCE_WORDS[stance], style.colour)
        for stance, style in STANCE_STYLES.items()
        if stance in present
    ]


def scale_words(weighting: "Weighting | None") -> str:
    if weighting is None:
        return ""
    beyond = " or more" if weighting.view.is_share and weighting.ceiling < 1 else ""
    return f"{weighting.view.title}, 0 to {weight_words(weighting, weighting.ceiling)}{beyond}"


def weight_words(weighting: "Weighting", value: float) -> str:
    rounded = float(f"{value:.2g}")
    return f"{100 * rounded:g}%" if weighting.view.is_share else f"{rounded:g}"


def weight_line(weighting: "Weighting | None", key: Any) -> str:
    if weighting is None or key not in weighting.values:
        return ""
    return f"{weighting.view.title}: {weight_words(weighting, weighting.values[key])}\n"


def label_ranks(weighting: "Weighting | None", stances: Mapping[str, str]) -> dict[str, float]:
    """Which nodes get a label first: the most weighted, then those that take a stance."""
    ranks = defaultdict(float, {key: _STANCE_RANKS[stance] for key, stance in stances.items()})
    if weighting:
        for place, key in enumerate(heaviest(weighting)):
            ranks[key] += ALWAYS_LABELLED / (2 + place)  # ahead of the largest fold
        for key in weighting.values:
            ranks[key] += weighting.strength(key)
    return ranks


def heaviest(weighting: "Weighting | None") -> list[Any]:
    """The few posts or accounts that a view weighs most."""
    return nlargest(_HEAVIEST, weighting.values, weighting.values.__getitem__) if weighting else []
