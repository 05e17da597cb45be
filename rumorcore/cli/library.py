import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer
from typer import Argument, Option

from rumorcore.cli.console import progress, say, show
from rumorcore.cli.options import DateOrder, Device, Encoding, LibraryPath
from rumorcore.cli.reading import options_of
from rumorcore.core.errors import InputError
from rumorcore.core.settings import load_settings
from rumorcore.core.text.terminal import printable
from rumorcore.evidence.files import read_queries
from rumorcore.evidence.items import Item
from rumorcore.evidence.library import Library, library_path
from rumorcore.ingest import Failure
from rumorcore.service.library import Filling

if TYPE_CHECKING:
    from rumorcore.evidence.matching import Match

library = typer.Typer(
    help="Keep past fact-checks and articles, and search them.",
    no_args_is_help=True,
    rich_markup_mode=None,
)
Format = Annotated[Literal["text", "jsonl"], Option("--format", help="How to write the result.")]
Origin = Annotated[
    str | None,
    Option("--from", metavar="NAME", help="Only what came from this file, folder or feed."),
]
_FAILURES_NAMED = 20


@library.command()
def add(
    files: Annotated[
        list[str],
        Argument(
            metavar="FILE...",
            help="ClaimReview feeds and pages, tables of checks, articles, folders of them, the "
            "address of an RSS or Atom feed to follow, or 'datacommons' for the public feed.",
        ),
    ],
    path: LibraryPath = None,
    columns: Annotated[
        list[str] | None,
        Option("--column", metavar="FIELD=NAME", help="A table's column, such as claim=Quote."),
    ] = None,
    encoding: Encoding = "utf-8",
    date_order: DateOrder = None,
    device: Device = "auto",
) -> None:
    """Add to the library. Run it again to go on after a stop.

    Example: rumorcore library add checks.csv articles/
    """
    options, filling = options_of(columns, encoding, date_order), _filling(path, device)
    for given in files:
        filling.add(given, options)
    _finish(filling)


@library.command()
def update(path: LibraryPath = None, device: Device = "auto") -> None:
    """Fetch what is new in the feeds that the library follows."""
    filling = _filling(path, device)
    filling.update()
    _finish(filling)


@library.command()
def trust(
    sites: Annotated[list[str] | None, Argument(metavar="SITE...", help="Names or links.")] = None,
    undo: Annotated[bool, Option("--remove", help="Stop trusting them.")] = False,
    path: LibraryPath = None,
) -> None:
    """Let a site's own ratings decide a verdict, and list the sites that are trusted.

    Example: rumorcore library trust checks.example
    """
    opened = _listing(path)
    for site in sites or ():
        opened.set_trusted(site, not undo)
    for site in opened.trusted():
        show(site)
    say(f"Trusted sites: {len(opened.trusted()):,}.")


@library.command()
def search(
    query: Annotated[str | None, Argument(help="A claim, or a post.")] = None,
    queries: Annotated[
        Path | None, Option(metavar="FILE", help="Many queries: JSON Lines or a table, in 'claim'.")
    ] = None,
    path: LibraryPath = None,
    most: Annotated[int, Option(min=1, max=100, help="How many matches a query.")] = 5,
    form: Format = "text",
    device: Device = "auto",
) -> None:
    """Find the checks and articles that are nearest to a claim.

    Example: rumorcore library search "The harbour bridge has collapsed"
    """
    if bool(query and query.strip()) == bool(queries):
        raise InputError("Give either a query or --queries FILE.")
    asked = list(read_queries(queries)) if queries else [str(query)]
    opened, failures = _filling(path, device).library, 0
    if not len(opened):
        say(f"The library {opened.path} is empty. Fill it with `rumorcore library add`.")
    with progress("Searching") as searched, progress("Encoding the library") as encoded:
        for done, text in enumerate(asked):
            searched(done, len(asked))
            if isinstance(text, Failure):
                failures += 1
                say(f"Error: {text}")
                row: dict[str, Any] = {"query": None, "matches": [], "error": str(text)}
                show(_json(row) if form == "jsonl" else "")
            else:
                matches = opened.search(text, most, encoded)
                show(_json_line(text, matches) if form == "jsonl" else _lines(text, matches))
    raise typer.Exit(2 if failures == len(asked) else 1 if failures else 0)


@library.command("list")
def list_items(path: LibraryPath = None, origin: Origin = None, form: Format = "text") -> None:
    """List what the library holds. Its JSON Lines can be added to another."""
    opened = _listing(path)
    for item in opened.items(origin):
        show(_json(item.model_dump(exclude_defaults=True)) if form == "jsonl" else _line(item))
    origins = [f"{count:,} from {name}" for name, count in opened.origins().items()]
    say(f"{opened.path} holds {', '.join(origins) or 'nothing'}.")


@library.command()
def remove(
    ids: Annotated[list[str] | None, Argument(metavar="ID...", help="As they are listed.")] = None,
    origin: Origin = None,
    path: LibraryPath = None,
) -> None:
    """Remove items from the library. Removing all from a feed stops following it.

    Example: rumorcore library remove --from datacommons
    """
    opened = _listing(path)
    is_feed = not ids and origin in opened.feeds()
    if not (removed := opened.remove(ids or (), origin)) and not is_feed:
        raise InputError("Nothing was removed. Give an id or --from NAME, as `library list` shows.")
    say(f"Removed {removed:,}.")


def _listing(path: Path | None) -> Library:
    return Library(library_path(load_settings(library=path)))


def _filling(path: Path | None, device: str) -> Filling:
    from rumorcore.backends.bases import Bases
    from rumorcore.backends.devices import choose_device

    settings = load_settings(library=path)
    library = Library(library_path(settings), Bases(choose_device(device)))
    return Filling(library, settings, progress)


def _finish(filling: Filling) -> None:
    failures, opened = filling.failures, filling.library
    for line in [*filling.notes, *(f"Error: {own}" for own in failures[:_FAILURES_NAMED])]:
        say(line)
    if not (filling.tally.read or filling.feeds_read):
        raise typer.Exit(2)
    unread = f" Could not read {len(failures):,}." if failures else ""
    say(f"{filling.tally}{unread} {opened.path} holds {len(opened):,}.")
    raise typer.Exit(1 if failures else 0)


def _json_line(query: str, matches: "list[Match]") -> str:
    rows = [
        {"id": match.item.id, "score": round(match.score, 4), "same_claim": match.same_claim}
        | {"related": match.related, "rating_means": match.bearing}
        | match.item.model_dump(exclude={"text"}, exclude_defaults=True)
        | ({} if match.item.claim else {"passage": match.passage})
        for match in matches
    ]
    return _json({"query": query, "matches": rows})


def _json(row: dict[str, Any]) -> str:
    return json.dumps(row, ensure_ascii=False)


def _lines(query: str, matches: "list[Match]") -> str:
    lines = [
        f"  {'Same claim' if match.same_claim else 'Related':<10}  {_line(match.item)}"
        for match in matches
        if match.related
    ]
    return "\n".join([_flat(query), *(lines or ["  Nothing like it is in the library."])])


def _line(item: Item) -> str:
    about = item.claim or item.title or (item.text or "")[:100]
    rating = f"Rated: {item.rating}" if item.rating else None
    parts = (item.id, about, rating, item.publisher, item.date, item.url)
    return _flat(" | ".join(filter(None, parts)))


def _flat(text: str) -> str:
    return " ".join(printable(text).split())
