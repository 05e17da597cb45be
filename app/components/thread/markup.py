"""The HTML of a thread's page. The template escapes everything that it is given."""

from pathlib import Path
from typing import Any

from rumorcore.core.text.wording import counted
from rumorcore.exports.viz.markup import templates

_HERE = Path(__file__).parent
_MACROS = (
    templates()
    .from_string((_HERE / "thread.html.jinja").read_text("utf-8"), globals={"counted": counted})
    .module
)
STYLE = f"<style>{(_HERE / 'thread.css').read_text('utf-8')}</style>"


def thread_part(name: str, *arguments: Any) -> str:
    return str(getattr(_MACROS, name)(*arguments))
