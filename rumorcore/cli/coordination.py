import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from rumorcore.cli import masking, options
from rumorcore.cli.console import say
from rumorcore.cli.listing import GraphML, Listing, Out, Style
from rumorcore.cli.reading import Reading, options_of
from rumorcore.core.outputs import check_redirection
from rumorcore.core.settings import load_settings
from rumorcore.core.text.wording import counted, shortened
from rumorcore.ingest import Failure
from rumorcore.ingest.actions import Action, Actions
from rumorcore.stories.coordination import WINDOW
from rumorcore.stories.threads import threads_of

if TYPE_CHECKING:
    from rumorcore.stories.coordination.groups import Group

_NAMED_ACCOUNTS, _QUOTED_BURSTS = 20, 3


def coordination(
    files: options.Files,
    window: Annotated[float, Option(help="The most seconds between simultaneous posts.")] = WINDOW,
    style: Style = None,
    out: Out = None,
    graphml: GraphML = None,
    overwrite: options.Overwrite = False,
    pseudonyms: masking.Switch = False,
    mask: masking.Mask = None,
    keep: masking.Keep = None,
    columns: options.Columns = None,
    encoding: options.Encoding = "utf-8",
    date_order: options.DateOrder = None,
) -> None:
    """Find accounts that repeatedly share the same text, link or post at the same time.

    Example: rumorcore coordination posts.csv --out groups.xlsx --graphml ties.graphml
    """
    listing = Listing(style, out, graphml, files, overwrite)
    check_redirection(sys.stdout, files)
    chosen = options_of(columns, encoding, date_order)

    from rumorcore.service.coordination import find_coordination, masked_groups
    from rumorcore.stories.coordination.search import groups_in

    if (choices := masking.choices_of(pseudonyms, mask, keep)) is None:
        actions = Actions(files, chosen, load_settings())
        groups, report = groups_in(_readable(actions), window), actions.report
    else:  # masking needs whole threads
        from rumorcore.exports.pseudonyms import Pseudonyms

        reading = Reading(files, chosen)
        cases, report = list(reading.cases), reading.report
        masked = Pseudonyms(cases, choices)
        groups = masked_groups(find_coordination(cases, window=window), threads_of(cases), masked)
        masking.list_details(masked.details)
    listing.write("Groups", groups, _lines)
    say("\n".join([f"{counted(len(groups), 'group')}.", *groups.notes]))
    raise typer.Exit(1 if report.failures else 0)


def _readable(actions: Actions) -> Iterator[Action]:
    is_empty = True
    for action in actions:
        if isinstance(action, Failure):
            say(f"Error: {action}")
        else:
            is_empty = False
            yield action
    if is_empty and actions.report.failures:
        raise typer.Exit(2)
    say("\n".join(actions.report.lines()))


def _lines(group: "Group") -> Iterator[str]:
    yield group.in_words
    yield ", ".join(group.accounts[:_NAMED_ACCOUNTS]) + ", …" * bool(
        group.accounts[_NAMED_ACCOUNTS:]
    )
    for burst in group.bursts[:_QUOTED_BURSTS]:
        first = burst.posts[0]
        words = shortened(" ".join(first.text.split()), 100) or f"reposts of {first.reposted}"
        yield f"{first.time:%Y-%m-%d %H:%M} UTC, {counted(len(burst.posts), 'post')}: {words}"
