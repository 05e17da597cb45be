"""Pieces of HTML that the app and the report share. Templates escape everything they are given."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from rumorcore.exports.viz.palette import (
    BEARING_STYLES,
    STANCE_STYLES,
    STANCE_WORDS,
    UNDECIDED,
    styles_of,
)

if TYPE_CHECKING:
    from rumorcore.verify.claims.attention import ExcerptAttention

_WEB_ADDRESS = re.compile(r"https?://[^\s\x00-\x1f]+", re.IGNORECASE)


def is_web_address(text: str | None) -> bool:
    """Only these ever become links."""
    return bool(_WEB_ADDRESS.fullmatch(text or ""))


@cache
def templates() -> Environment:
    environment = Environment(
        loader=PackageLoader("rumorcore.exports.viz"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.tests["web_address"] = is_web_address
    environment.globals |= {
        "styles_of": styles_of,
        "bearing_styles": BEARING_STYLES,
        "stance_styles": STANCE_STYLES,
        "undecided_style": UNDECIDED,
        "stance_words": STANCE_WORDS,
    }
    return environment


def part(name: str, *arguments: Any) -> str:
    """One of the macros in parts.html.jinja."""
    return str(getattr(templates().get_template("parts.html.jinja").module, name)(*arguments))


def attention_html(text: str, excerpts: Sequence["ExcerptAttention"]) -> str:
    """The stretches of a passage that GET read, shaded by its attention."""
    return part("attention", list(_runs(text, excerpts)))


def _runs(
    text: str, excerpts: Sequence["ExcerptAttention"]
) -> Iterator[tuple[str, float | None, bool]]:
    """(text, strength, kept), with no strength between the words."""
    at = 0
    for excerpt in excerpts:
        for index, word in enumerate(excerpt.words):
            between = text[at : word.start]
            yield " … " if not index and len(between) > 20 else between, None, True
            yield text[word.start : word.end], min(word.weight / excerpt.ceiling, 1.0), word.kept
            at = word.end
    yield " …" if len(text) - at > 20 else text[at:], None, True
