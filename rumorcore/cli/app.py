import json
import os
import sys
import tomllib
from pathlib import Path
from typing import Annotated

from typer import Option

from rumorcore.cli.options import Device, LibraryPath, NliModel
from rumorcore.core.settings import load_settings
from rumorcore.web.permissions import SOURCES, chosen_sources, is_loopback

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
            envvar="RUMORCORE_DESK",
            help="Keep the cases in this SQLite file, shared by all who can reach the app.",
        ),
    ] = None,
    nli_model: NliModel = None,
    device: Device = "auto",
    hosts: Annotated[
        list[str] | None,
        Option(
            "--allow-host",
            metavar="NAME",
            envvar="STREAMLIT_SERVER_ALLOWED_HOSTS",
            help="A name that visitors reach the app by, as through a proxy; repeat for several.",
        ),
    ] = None,
) -> None:
    """Start the app.

    Example: rumorcore app --desk cases.sqlite --model my-model
    """
    if models or device != "auto":
        from rumorcore.verify.predictor import Predictor

        Predictor(models, device=device)  # a wrong name fails here, not in front of a visitor
    if desk:
        desk = desk.expanduser().absolute()
        print(f"The desk is {desk}. Everyone who can reach the app shares it.", flush=True)
    settings = {
        "RUMORCORE_DESK": str(desk) if desk else None,
        "RUMORCORE_MODELS": ",".join(models or ()),
        "RUMORCORE_NLI_MODEL": nli_model,
        "RUMORCORE_DEVICE": None if device == "auto" else device,
        "RUMORCORE_FETCH": None if fetch else "off",
        "RUMORCORE_SOURCES": ",".join(sources or ()),
        "RUMORCORE_LIBRARY": str(library.expanduser().absolute()) if library else None,
    }
    os.environ.update({name: value for name, value in settings.items() if value})
    chosen_sources(load_settings())  # a wrong name fails here too

    from streamlit.web import cli

    installed = (_PACKAGE / "_app").is_dir()
    script = (_PACKAGE / "_app" if installed else _PACKAGE.parent / "app") / "Home.py"
    config = (script.parent if installed else _PACKAGE.parent) / ".streamlit" / "config.toml"
    flags = [*_flags(tomllib.loads(config.read_text("utf-8")))]
    flags += [f"--server.address={address}", f"--server.port={port}"]
    if hosts or is_loopback(address):
        # Or any site could point a name of its own at this computer, and use the app.
        names = dict.fromkeys([*_LOCAL_NAMES, address, *(hosts or ())])
        flags += [f"--server.allowedHosts={name}" for name in names]
        if not hosts:
            print("The app answers to localhost alone. Behind a proxy, give --allow-host NAME.")
    if not browser or not sys.stdin.isatty():
        flags.append("--server.headless=true")
    cli.main(["run", str(script), *flags], prog_name="streamlit")


def _flags(tables: dict[str, object], prefix: str = "--") -> list[str]:
    """Outside a checkout Streamlit does not find config.toml, so its settings go as flags."""
    flags = []
    for key, value in tables.items():
        if isinstance(value, dict):
            flags += _flags(value, f"{prefix}{key}.")
        else:
            flags.append(f"{prefix}{key}={value if isinstance(value, str) else json.dumps(value)}")
    return flags
