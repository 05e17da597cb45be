"""A pyvis network with its legend, ready for vis-network in a page."""

from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Literal

from rumorcore.viz.palette import NEUTRAL, weight_colour

Target = tuple[Literal["post", "fold", "account", "word"], str]
_TOOLTIP_CHARACTERS = 280


@dataclass
class Picture:
    """Only the network's nodes and edges are used: pyvis's own page would run users' HTML."""

    title: str
    scale: str = ""
    """What the strongest colour stands for, where weights are drawn."""
    legend: list[tuple[str, str]] = field(default_factory=list)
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
        position: tuple[int, int],
        tooltip: str,
        strength: float | None = None,
        **options: Any,
    ) -> None:
        self._ids[target] = len(self.targets)
        self.targets.append(target)
        options = {
            "label": " ",  # pyvis would show the id in place of an empty one
            "color": NEUTRAL if strength is None else weight_colour(strength),
            "size": 10 if strength is None else round(7 + 10 * strength, 1),
            **options,
        }
        tooltip = tooltip[:_TOOLTIP_CHARACTERS] + "…" * (len(tooltip) > _TOOLTIP_CHARACTERS)
        self.network.add_node(
            self._ids[target], x=position[0], y=position[1], title=tooltip, **options
        )

    def add_edge(
        self, start: Target, end: Target, strength: float | None = None, **options: Any
    ) -> None:
        options = {
            "color": f"{NEUTRAL}88" if strength is None else weight_colour(strength),
            "width": 1 if strength is None else round(1 + 4 * strength, 1),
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
            "scale": self.scale and [weight_colour(0), weight_colour(1), self.scale],
        }


@cache
def drawing_script() -> str:
    """pyvis's copy of vis-network, as `vis`, and then our `drawPicture`."""
    spec = find_spec("pyvis")  # importing pyvis would import IPython
    assert spec and spec.origin
    library = Path(spec.origin).parent / "templates" / "lib" / "vis-9.1.2" / "vis-network.min.js"
    source = library.read_text("utf-8").split("//# sourceMappingURL")[0]
    wrapped = f"const vis = {{}};\n(function (exports, module) {{\n{source}\n}})(vis, {{}});\n"
    return wrapped + template_text("picture.js")


def template_text(name: str) -> str:
    return (files("rumorcore.viz") / "templates" / name).read_text("utf-8")
