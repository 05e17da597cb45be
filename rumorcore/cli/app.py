import sys
from pathlib import Path
from typing import Annotated

from typer import Option

from rumorcore.cli.options import LibraryPath, NliModel, Reader, ReaderModel
from rumorcore.core.errors import InputError
from rumorcore.core.settings import export_settings
from rumorcore.web.permissions import SOURCES, chosen_sources

_PACKAGE = Path(__file__).parents[1]
_LOCAL_NAMES = ("localhost", "127.0.0.1", "::1")


def app(
    models: Annotated[
        list[str] | None,
        Option("--model", metavar="DIR|HUB_ID", help="A checkpoint to offer beside the defaults."),
    ] = None,
    port: Annotated[int, Option(help="The port to listen on.")] = 8501,
    address: Annotated[str, Option(help="The address to listen on.")] = "127.0.0.1",
    browser: Annotated[bool, Option(help="Open the app in a browser.")] = True,
    fetch: Annotated[bool, Option(help="Let visitors fetch anything from the web.")] = True,
    sources: Annotated[
        list[str] | None,
        Option(
            "--source",
            metavar="NAME",
            help=f"What may be fetched: all, or any of {', '.join(SOURCES)}. Default: all on "
            "loopback, and only bluesky where others can reach the app.",
        ),
    ] = None,
    library: LibraryPath = None,
    desk: Annotated[
        Path | None,
        Option(
            help="Keep the cases in this SQLite file. Visitors from other computers must sign in. "
            "Default: your own desk where only you can reach the app, and otherwise none."
        ),
    ] = None,
    no_desk: Annotated[bool, Option("--no-desk", help="Keep cases only in memory.")] = False,
    nli_model: NliModel = None,
    reader: Reader = None,
    reader_model: ReaderModel = None,
    device: Annotated[str | None, Option(help="auto, cpu, cuda, cuda:N or mps.")] = None,
    hosts: Annotated[
        list[str] | None,
        Option(
            "--allow-host",
            metavar="NAME",
            help="A name that visitors reach the app by, as through a proxy; repeat for several.",
        ),
    ] = None,
    users: Annotated[
        list[str] | None,
        Option(
            "--allow-user",
            metavar="EMAIL|@DOMAIN",
            help="Who may sign in through your OpenID Connect provider; repeat for several.",
        ),
    ] = None,
) -> None:
    """Start the app.

    Example: rumorcore app --desk cases.sqlite --model my-model
    """
    if desk and no_desk:
        raise InputError("Give --desk or --no-desk, not both.")
    settings = export_settings(
        desk=desk,
        no_desk=no_desk if desk or no_desk else None,
        models=models or None,
        nli_model=nli_model,
        reader=reader,
        reader_model=reader_model,
        device=device,
        fetch=None if fetch else False,
        sources=sources or None,
        library=library,
        users=users or None,
    )
    # A wrong name fails here, not in front of a visitor.
    chosen_sources(settings)
    if settings.models or settings.device != "auto" or settings.reader or settings.reader_model:
        from rumorcore.service.readers import predictor_of

        predictor_of(settings).using(list(settings.models))

    from streamlit.web import cli

    flags = [f"--server.address={address}", f"--server.port={port}"]
    if hosts:
        flags += [f"--server.allowedHosts={name}" for name in (*_LOCAL_NAMES, address, *hosts)]
    if not browser or not sys.stdin.isatty():
        flags.append("--server.headless=true")
    folder = _PACKAGE / "_app" if (_PACKAGE / "_app").is_dir() else _PACKAGE.parent / "app"
    cli.main(["run", str(folder / "Home.py"), *flags], prog_name="streamlit")
