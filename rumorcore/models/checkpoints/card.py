"""A checkpoint's model card."""

import re

from jinja2 import Environment, PackageLoader, StrictUndefined

from rumorcore.models.checkpoints.config import Config
from rumorcore.models.table import NETWORKS

MEASURES = {
    "accuracy": "Accuracy",
    "macro_f1": "Macro-F1",
    "rumor_f1": "Macro-F1, rumor against non-rumor",
    "veracity_f1": "Macro-F1, among rumors",
}


def _plain(text: object) -> str:
    """Class and file names are users' text, which must not become Markdown."""
    return re.sub(r"([\\`*_\[\]<>|$~])", r"\\\1", " ".join(str(text).split()))


def _slug(name: str) -> str:
    """A name as the Hub takes a dataset's id."""
    return "-".join(re.findall(r"[a-z0-9]+", name.lower()))[:90].rstrip("-") or "own-data"


def model_card(config: Config, name: str) -> str:
    """`name` is what the usage example loads: a folder or a Hub id."""
    templates = Environment(
        loader=PackageLoader("rumorcore.models.checkpoints", "."),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters.update(plain=_plain, slug=_slug)
    network = NETWORKS[config.model]
    template = templates.select_template([f"card-{network.gives}.md.jinja", "card.md.jinja"])
    return template.render(config=config, network=network, name=name, measures=MEASURES)
