import json
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer
from typer import Argument, Option

from rumorcore.cli.console import progress, say
from rumorcore.cli.options import Device, Encoding, LibraryPath
from rumorcore.cli.reading import options_of
from rumorcore.core.errors import InputError, NetworkError
from rumorcore.core.settings import load_settings
from rumorcore.core.text.terminal import escaped, printable
from rumorcore.evidence import datacommons
from rumorcore.evidence.files import read_items
from rumorcore.evidence.items import Item
from rumorcore.evidence.library import Library, Tally, library_path
from rumorcore.ingest import Failure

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
    Option("--from", metavar="NAME", help="Only what came from the file or folder of this name."),
]
_FAILURES_NAMED = 20


@library.command()
def add(
    files: Annotated[
        list[str],
        Argument(
            metavar="FILE...",
            help="ClaimReview feeds and pages, tables of checks, articles, folders of them, or "
            "'datacommons' for the public feed.",
        ),
    ],
    path: LibraryPath = None,
    columns: Annotated[
        list[str] | None,
        Option("--column", metavar="FIELD=NAME", help="A table's column, such as claim=Quote."),
    ] = None,
    encoding: Encoding = "utf-8",
    device: Device = "auto",
) -> None:
    """Add to the library. Run it again to go on after a stop.

    Example: rumorcore library add checks.csv articles/
    """
    options, tally = options_of(columns, encoding, None), Tally()
    opened, failures = _opened(path, device), _Failures()
    for given in files:
        source = Path(given)
        with ExitStack() as stack:
            if given == datacommons.NAME and not source.is_file():
                try:
                    with progress("Downloading, MB") as update:
                        source = stack.enter_context(
                            datacommons.downloaded(load_settings(), update)
                        )
                except (InputError, NetworkError) as error:
                    failures.name(Failure(given, error))
                    continue
                say(datacommons.CREDIT)
            with progress(f"Adding {source.name}") as update:
                items = failures.passing(read_items(source, options))
                opened.add(items, source.resolve().name, update, tally)
    if not tally.read:
        raise typer.Exit(2)
    unread = f" Could not read {failures.count:,}." if failures.count else ""
    say(f"{tally}{unread} {opened.path} holds {len(opened):,}.")
    raise typer.Exit(1 if failures.count else 0)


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
    asked = list(read_items(queries)) if queries else [Item(claim=query)]
    opened, failures = _opened(path, device), _Failures()
    if not len(opened):
        say(f"The library {opened.path} is empty. Fill it with `rumorcore library add`.")
    with progress("Searching") as update:
        for done, item in enumerate(asked):
            update(done, len(asked))
            if isinstance(item, Failure):
                failures.name(item)
                row: dict[str, Any] = {"query": None, "matches": [], "error": str(item)}
                print(_json(row) if form == "jsonl" else "")
                continue
            text = item.claim or item.text or ""
            matches = opened.search(text, most)
            print(_json_line(text, matches) if form == "jsonl" else _lines(text, matches))
    raise typer.Exit(2 if failures.count == len(asked) else 1 if failures.count else 0)


@library.command("list")
def list_items(path: LibraryPath = None, origin: Origin = None, form: Format = "text") -> None:
    """List what the library holds. Its JSON Lines can be added to another."""
    opened = Library(library_path(load_settings(library=path)))
    for item in opened.items(origin):
        print(_json(item.model_dump(exclude_none=True)) if form == "jsonl" else _line(item))
    origins = [f"{count:,} from {name}" for name, count in opened.origins().items()]
    say(f"{opened.path} holds {', '.join(origins) or 'nothing'}.")


@library.command()
def remove(
    ids: Annotated[list[str] | None, Argument(metavar="ID...", help="As they are listed.")] = None,
    origin: Origin = None,
    path: LibraryPath = None,
) -> None:
    """Remove items from the library.

    Example: rumorcore library remove --from datacommons
    """
    if not (
        removed := Library(library_path(load_settings(library=path))).remove(ids or (), origin)
    ):
        raise InputError("Nothing was removed. Give an id or --from NAME, as `library list` shows.")
    say(f"Removed {removed:,}.")


def _opened(path: Path | None, device: str) -> Library:
    from rumorcore.backends.bases import Bases
    from rumorcore.backends.devices import choose_device

    return Library(library_path(load_settings(library=path)), Bases(choose_device(device)))


class _Failures:
    def __init__(self) -> None:
        self.count = 0

    def name(self, failure: Failure) -> None:
        self.count += 1
        if self.count <= _FAILURES_NAMED:
            say(f"Error: {failure}")

    def passing(self, found: Iterable[Item | Failure]) -> Iterator[Item]:
        for item in found:
            if isinstance(item, Failure):
                self.name(item)
            else:
                yield item


def _json_line(query: str, matches: "list[Match]") -> str:
    rows = [
        {"id": match.item.id, "score": round(match.score, 4), "same_claim": match.same_claim}
        | {"related": match.related, "rating_means": match.bearing}
        | match.item.model_dump(exclude={"text"}, exclude_none=True)
        | ({} if match.item.claim else {"passage": match.passage})
        for match in matches
    ]
    return _json({"query": query, "matches": rows})


def _json(row: dict[str, Any]) -> str:
    return escaped(json.dumps(row, ensure_ascii=False))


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
