"""The outputs that `stories` and `coordination` have in common."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Option

from rumorcore.cli.console import show
from rumorcore.core.errors import InputError
from rumorcore.core.outputs import Inputs, guard_outputs, write_file
from rumorcore.core.text.terminal import escaped, printable

if TYPE_CHECKING:
    from rumorcore.stories.collection import Stories
    from rumorcore.stories.coordination.groups import Groups

Style = Annotated[
    Literal["table", "jsonl", "csv", "xlsx"] | None,
    Option("--format", help="Default: table, or with --out as its ending says, or else jsonl."),
]
Out = Annotated[Path | None, Option(help="Write the list here.")]
GraphML = Annotated[Path | None, Option(help="Write the graph of accounts here, for Gephi.")]


class Listing:
    """Checks its files when it is made, so make it before the slow work."""

    def __init__(
        self, style: Style, out: Out, graphml: GraphML, inputs: Inputs, overwrite: bool
    ) -> None:
        by_ending = out and {".csv": "csv", ".xlsx": "xlsx"}.get(out.suffix.lower(), "jsonl")
        self._style = style or by_ending or "table"
        if self._style == "xlsx" and not out:
            raise InputError("A workbook is a file. Name it with --out.")
        guard_outputs([out, graphml], inputs, overwrite=overwrite)
        self._out, self._graphml, self._overwrite = out, graphml, overwrite

    def write(
        self, title: str, found: "Stories | Groups", lines: Callable[[Any], Iterable[str]]
    ) -> None:
        """`lines` describes one of `found` for a person."""
        content: str | bytes
        if self._style in ("xlsx", "csv"):
            from rumorcore.exports.files import as_file

            content = as_file(found.table().convert_dtypes(), self._style, title)
        elif self._style == "jsonl":
            content = "".join(f"{escaped(own.to_json())}\n" for own in found)
        else:
            blocks = ("\n   ".join(lines(own)) for own in found)
            content = printable("\n".join(f"{at}. {own}\n" for at, own in enumerate(blocks, 1)))
        if self._out:
            write_file(self._out, content, overwrite=self._overwrite)
        else:
            show(content if isinstance(content, str) else content.decode("utf-8-sig"), end="")
        if self._graphml:
            write_file(self._graphml, found.graphml(), overwrite=self._overwrite)
