from typing import Annotated

from typer import Argument, Option

from rumorcore.cli.console import say, show
from rumorcore.cli.options import DataDir
from rumorcore.training.corpora import download as fetching
from rumorcore.training.corpora.catalog import CORPORA, data_folder, locate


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
    fetching.download(corpus, data_folder(data_dir), mirror, say)
    say(f"Credit: {CORPORA[corpus].credit}. Licence: {CORPORA[corpus].licence}.")
    show(str(locate(corpus, data_dir)))
