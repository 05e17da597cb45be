from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from typer import Option

from rumorcore.cli import masking, options
from rumorcore.cli.console import progress, say, show
from rumorcore.cli.reading import Reading, options_of
from rumorcore.core.errors import InputError
from rumorcore.core.outputs import guard_outputs, write_file
from rumorcore.core.text.terminal import escaped, printable
from rumorcore.core.text.wording import counted, shortened
from rumorcore.stories.story import THRESHOLD, Order, Story, check_options

if TYPE_CHECKING:
    from rumorcore.stories.collection import Stories

_NAMED_DENIERS = 5


def stories(
    files: options.Files,
    style: Annotated[
        Literal["table", "jsonl", "csv", "xlsx"] | None,
        Option("--format", help="Default: table, or with --out as its ending says, or else jsonl."),
    ] = None,
    out: Annotated[Path | None, Option(help="Write the stories here.")] = None,
    graphml: Annotated[
        Path | None, Option(help="Write the graph of stories and accounts here, for Gephi.")
    ] = None,
    overwrite: options.Overwrite = False,
    pseudonyms: masking.Switch = False,
    mask: masking.Mask = None,
    keep: masking.Keep = None,
    sort: Annotated[Order, Option(help="What comes first.")] = "size",
    threshold: Annotated[
        float, Option(help="From 0.2 for few, broad stories to 0.8 for many narrow ones.")
    ] = THRESHOLD,
    library: options.LibraryPath = None,
    device: options.Device = "auto",
    columns: options.Columns = None,
    encoding: options.Encoding = "utf-8",
    date_order: options.DateOrder = None,
) -> None:
    """Group threads and loose posts by the claim that they make.

    Example: rumorcore stories posts.csv --sort growth --out stories.xlsx
    """
    check_options(threshold, sort)
    by_ending = {".csv": "csv", ".xlsx": "xlsx"}.get(out.suffix.lower(), "jsonl") if out else None
    chosen = style or by_ending or "table"
    if chosen == "xlsx" and not out:
        raise InputError("A workbook is a file. Name it with --out.")
    guard_outputs([out, graphml], [*files, library], overwrite=overwrite)
    reading = Reading(files, options_of(columns, encoding, date_order))
    cases = list(reading.cases)
    reading.summarise()

    from rumorcore.exports.pseudonyms import Pseudonyms
    from rumorcore.service.datasets import dataset
    from rumorcore.service.stories import group_stories
    from rumorcore.verify.predictor import Predictor

    with progress("Reading") as shown:
        found = group_stories(
            cases,
            threshold=threshold,
            sort=sort,
            library=library,
            predictor=Predictor(device=device),
            progress=shown,
        )
    if (choices := masking.choices_of(pseudonyms, mask, keep)) is not None:
        masked = Pseudonyms(cases, choices)
        found[:] = dataset(cases, None, found, masked).stories
        masking.list_details(masked.details)
    if out:
        write_file(out, _content(found, chosen), overwrite=overwrite)
    else:
        show(_text(found, chosen), end="")
    if graphml:
        write_file(graphml, found.graphml(), overwrite=overwrite)
    say("\n".join([f"{counted(len(found), 'story')}.", *found.notes]))
    raise typer.Exit(1 if reading.failures else 0)


def _content(found: "Stories", style: str) -> str | bytes:
    from rumorcore.exports.files import as_xlsx

    return as_xlsx({"Stories": found.table()}) if style == "xlsx" else _text(found, style)


def _text(found: "Stories", style: str) -> str:
    from rumorcore.exports.files import csv_line

    if style == "jsonl":
        return "".join(f"{escaped(story.to_json())}\n" for story in found)
    if style == "csv":
        rows = found.rows()
        return printable("".join(map(csv_line, [rows[0], *(row.values() for row in rows)])))
    blocks = ("\n   ".join(_lines(number, story)) for number, story in enumerate(found, 1))
    return printable("\n\n".join(blocks)) + "\n"


def _lines(number: int, story: Story) -> Iterator[str]:
    yield f"{number}. {story.title}"
    yield story.size_in_words
    if (first := story.first) and first.time:
        author = f" by {first.author}" if first.author else ""
        words = shortened(" ".join(first.text.split()), 100)
        yield f"First, {first.time:%Y-%m-%d %H:%M} UTC{author}: {words}"
    if story.growth is not None:
        yield f"Lately {counted(story.recent or 0, 'post')} ({story.growth:+,})"
    deniers = [post.author for post in story.corrections if post.author][:_NAMED_DENIERS]
    yield story.dispute_in_words + (f", such as {', '.join(deniers)}" if deniers else "")
    if check := story.past_check:
        about = (check.rating, check.publisher, check.date, check.url)
        yield f"Checked: {', '.join(filter(None, about)) or check.claim}"
