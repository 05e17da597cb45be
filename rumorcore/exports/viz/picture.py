"""A pyvis network with its legend, ready for vis-network in a page."""

from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

from rumorcore.core.text.wording import shortened
from rumorcore.exports.viz.layout import Position
from rumorcore.exports.viz.palette import NEUTRAL, WEIGHT, weight_colour

Target = tuple[str, str]
"""What a node stands for: a kind, such as "post", "fold", "account" or "word", and a key."""
HOLLOW = {"background": None, "border": NEUTRAL}
_TOOLTIP_CHARACTERS = 280


class LegendEntry(NamedTuple):
    mark: str
    words: str
    colour: str = ""


@dataclass
class Picture:
    """Only the network's nodes and edges are used: pyvis's own page would run users' HTML."""

    title: str
    scale: str = ""
    """What the halos stand for, where weights are drawn."""
    legend: list[LegendEntry] = field(default_factory=list)
    is_tree: bool = False
    """In a tree, selecting a node highlights its path from the root. Otherwise, its edges."""
    most_labels: int = 60
    """How many labels a full-size frame starts with. Zooming in shows more."""
    extent: list[Position] = field(default_factory=list)
    """Positions that the frame must hold, whether or not a node is there yet."""
    targets: list[Target] = field(default_factory=list)
    """What each node stands for, by its id in the network."""

    def __post_init__(self) -> None:
        from pyvis.network import Network

        self.network = Network(directed=True)
        self._ids: dict[Target, int] = {}

    def __contains__(self, target: Target) -> bool:
        return target in self._ids

    def add_node(
        self,
        target: Target,
        position: Position,
        tooltip: str,
        strength: float | None = None,
        *,
        label: str = "",
        rank: float | None = None,
        **options: Any,
    ) -> None:
        """`strength`, from 0 to 1, is drawn as a halo. `options` are vis-network's.

        The page draws labels where they fit, those of the highest `rank` first.
        """
        self._ids[target] = len(self.targets)
        self.targets.append(target)
        self.network.add_node(
            self._ids[target],
            label=" ",  # pyvis would show the id in place of an empty one
            x=position[0],
            y=position[1],
            title=shortened(tooltip, _TOOLTIP_CHARACTERS),
            caption=label.strip(),
            rank=round((strength or 0) if rank is None else rank, 4),
            halo=round(strength or 0, 3),
            **{"color": weight_colour(strength or 0), "size": 7 + 5 * (strength or 0), **options},
        )

    def add_edge(
        self, start: Target, end: Target, strength: float | None = None, **options: Any
    ) -> None:
        options = {
            "color": weight_colour(strength or 0),
            "width": round(1.2 + 3 * (strength or 0), 1),
            "arrows": "",
            **options,
        }
        self.network.add_edge(self._ids[start], self._ids[end], **options)

    def data(self, selected: list[Target] | None = None) -> dict[str, Any]:
        """What `drawPicture` in picture.js takes."""
        return {
            "title": self.title,
            "nodes": self.network.nodes,
            "edges": self.network.edges,
            "targets": self.targets,
            "selected": [self._ids[target] for target in selected or () if target in self],
            "legend": self.legend,
            "scale": self.scale,
            "haloColour": WEIGHT,
            "extent": [{"x": x, "y": y} for x, y in self.extent],
            "isTree": self.is_tree,
            "mostLabels": self.most_labels,
        }


@cache
def drawing_script() -> str:
    """pyvis's copy of vis-network, as `vis`, and then our `drawPicture`."""
    spec = find_spec("pyvis")  # importing pyvis would import IPython
    assert spec and spec.origin
    library = Path(spec.origin).parent / "templates" / "lib" / "vis-9.1.2" / "vis-network.min.js"
    source = library.read_text("utf-8").split("//# sourceMappingURL")[0]
    wrapped = f"const vis = {{}};\n(function (exports, module) {{\n{source}\n}})(vis, {{}});\n"
    return wrapped + template_text("labels.js") + template_text("picture.js")


def template_text(name: str) -> str:
    return (files("rumorcore.exports.viz") / "templates" / name).read_text("utf-8")
