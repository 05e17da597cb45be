from collections.abc import Iterator
from typing import Annotated

import typer
from typer import Option

from rumorcore.cli import masking, options
from rumorcore.cli.console import progress, say
from rumorcore.cli.listing import GraphML, Listing, Out, Style
from rumorcore.cli.reading import Reading, options_of
from rumorcore.core.text.wording import counted, shortened
from rumorcore.stories.story import THRESHOLD, Order, Story, check_options

_NAMED_DENIERS = 5


def stories(
    files: options.Files,
    style: Style = None,
    out: Out = None,
    graphml: GraphML = None,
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
    listing = Listing(style, out, graphml, [*files, library], overwrite)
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
    listing.write("Stories", found, _lines)
    say("\n".join([f"{counted(len(found), 'story')}.", *found.notes]))
    raise typer.Exit(1 if reading.failures else 0)


def _lines(story: Story) -> Iterator[str]:
    yield story.title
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
