from typing import Annotated

from typer import Argument, Option

from rumorcore.cli.console import say, show
from rumorcore.cli.options import DataDir
from rumorcore.core.settings import load_settings
from rumorcore.training.corpora import download as fetching
from rumorcore.training.corpora.catalog import CORPORA, locate


def download(
    corpus: Annotated[str, Argument(help=f"One of {', '.join(fetching.REMOTES)}.")],
    data_dir: DataDir = None,
    mirror: Annotated[
        str | None, Option(metavar="URL", help="A server with the same paths as the official one.")
    ] = None,
) -> None:
    """Fetch a published corpus, check it and unpack it.

    Example: rumorcore download pheme --data-dir data
    """
    settings = load_settings(data=data_dir)
    fetching.download(corpus, settings, mirror, say)
    say(f"Credit: {CORPORA[corpus].credit}. Licence: {CORPORA[corpus].licence}.")
    show(str(locate(corpus, settings.data)))
