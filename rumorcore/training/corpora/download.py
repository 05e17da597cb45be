"""Fetches the corpora that have an official address, checks them, and unpacks them."""

import shutil
import tarfile
import tempfile
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from rumorcore.core.errors import InputError, NetworkError
from rumorcore.core.outputs import is_disk_error, write_errors
from rumorcore.core.settings import Settings
from rumorcore.training.corpora.catalog import CORPORA
from rumorcore.training.corpora.pheme import FOLLOWS_FOLDER


class Remote(NamedTuple):
    url: str
    md5: str
    place: str
    """What it becomes under the data folder: a file, or the folder in an archive."""
    is_archive: bool = True


def _figshare(file: int, md5: str, folder: str) -> Remote:
    return Remote(f"https://ndownloader.figshare.com/files/{file}", md5, folder)


def _declare(folder: str, digests: str) -> tuple[Remote, ...]:
    commit = "66876f31eb99b96170ccf7ff99caef871daebab4"
    base = f"https://raw.githubusercontent.com/CRIPAC-DIG/GET/{commit}/formatted_data/declare"
    files = [f"{folder}/json/dev.json", *(f"{folder}/json/5fold/test_{k}.json" for k in range(5))]
    return tuple(
        Remote(f"{base}/{file}", md5, file, is_archive=False)
        for file, md5 in zip(files, digests.split(), strict=True)
    )


REMOTES: dict[str, tuple[Remote, ...]] = {
    "pheme": (
        _figshare(11767817, "11530d4c0c7127fc78bbc1e46f2498f8", "all-rnr-annotated-threads"),
        _figshare(4988998, "533dc7205f7eaf67fd446aa2d863df51", FOLLOWS_FOLDER),
    ),
    "rumoureval": (
        _figshare(16188500, "85b37dc70106c2b9f584e63164fcbb92", "rumoureval-2019-training-data"),
    ),
    "snopes": _declare(
        "Snopes",
        """6d7f43693a5aff257d03a053ba37a749 8d11617987ed36a5e891299cfbdf21f9
        3a0ff2ee562ac7ac16f88018adbf0068 f65aed1c31e56e9bdc80af212cfe9050
        eb1d80a6ef734c099757acf2de5d5a3e 14ff9c83a2737038904fa4115d75d0b3""",
    ),
    "politifact": _declare(
        "PolitiFact",
        """1f77db1e24e9953f73b17d10c6e270fe a02738ca55aaebab9923b8803965dae5
        591dc6c1b4fc9b5f2a8f311410e8f485 b2be5b37975533e53b9e6bf1d006fe80
        59ede6ae0827445f31f10ef063ddb35a 6defe8afc9873095c310db37444ae4ff""",
    ),
}


def download(
    name: str, settings: Settings, mirror: str | None = None, say: Callable[[str], None] = print
) -> None:
    """Fetch a corpus into the data folder, leaving alone what is already there.

    `mirror` stands in for each address's host.
    """
    folder = settings.data
    if name not in REMOTES:
        what = "has no single official download" if name in CORPORA else "is not a known corpus"
        raise InputError(
            f"'{name}' {what}. These can be downloaded: {', '.join(REMOTES)}. The manual's page "
            "on training gives the sources of the others."
        )
    if any(remote.is_archive for remote in REMOTES[name]) and not hasattr(tarfile, "data_filter"):
        raise InputError(f"Unpacking '{name}' safely needs Python 3.11.4 or later.")
    for remote in REMOTES[name]:
        target = folder / remote.place
        if target.exists():
            continue
        if not settings.fetch:
            raise InputError(f"RUMORCORE_FETCH is off, so '{name}' is not downloaded. Unset it.")
        url = mirror.rstrip("/") + urlsplit(remote.url).path if mirror else remote.url
        say(f"Fetching {url}")
        with write_errors(folder):
            target.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(prefix=".download-", dir=folder) as staging:
                file = _fetch(url, remote.md5, Path(staging))
                shutil.move(_unpacked(file, remote.place) if remote.is_archive else file, target)


def _fetch(url: str, md5: str, staging: Path) -> Path:
    import pooch

    pooch.get_logger().setLevel("ERROR")
    try:
        downloader = pooch.HTTPDownloader(timeout=60)
        return Path(pooch.retrieve(url, f"md5:{md5}", "fetched", staging, downloader=downloader))
    except OSError as error:
        if is_disk_error(error):
            raise
        raise NetworkError(
            f"{url} could not be fetched ({type(error).__name__}). Check the connection."
        ) from error
    except ValueError as error:
        raise NetworkError(
            f"What {url} sent does not have the expected checksum, and was discarded. Try again."
        ) from error


def _unpacked(archive: Path, wanted: str) -> Path:
    """The wanted folder. RumourEval keeps it in a zip inside the archive."""
    inside = archive.with_name("unpacked")
    try:
        with tarfile.open(archive) as members:
            members.extractall(inside, filter="data")
        for packed in list(inside.rglob(f"{wanted}.zip")):
            with zipfile.ZipFile(packed) as zipped:
                zipped.extractall(packed.parent)
    except tarfile.FilterError as error:
        raise InputError(f"The archive is unsafe, and was discarded: {error}.") from error
    except (tarfile.TarError, zipfile.BadZipFile, EOFError) as error:
        raise InputError(f"The archive cannot be unpacked: {error}.") from error
    found = [path for path in inside.rglob(wanted) if "__MACOSX" not in path.parts]
    if not found:
        raise InputError(f"The archive has no folder {wanted}.")
    return min(found, key=lambda path: len(path.parts))
