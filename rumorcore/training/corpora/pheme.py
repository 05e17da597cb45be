"""PHEME's nine events, with the follow graphs that were released apart from them."""

from pathlib import Path

from rumorcore.core import Cascade
from rumorcore.core.errors import InputError
from rumorcore.ingest.platforms.thread_folders import follow_edges, read_threads, thread_folders
from rumorcore.ingest.report import Failure, Report
from rumorcore.ingest.sources import folder_names

FOLLOWS_FOLDER = "pheme-rumour-scheme-dataset"


def read_folder(folder: Path) -> list[Cascade]:
    threads = thread_folders(folder_names(folder))
    cascades = []
    for item in read_threads(threads, lambda name: (folder / name).read_bytes(), Report()):
        if isinstance(item, Failure):
            raise InputError(f"{folder}: {item}")
        cascades.append(item)
    return cascades


def load_pheme(folder: Path) -> tuple[list[Cascade], dict[str, int]]:
    graphs = (folder.parent / FOLLOWS_FOLDER).glob("threads/en/*/*/who-follows-whom.dat")
    listings = {path.parent.name: path for path in graphs}
    return [
        case.model_copy(update={"follows": follow_edges(listings[case.id].read_bytes(), case)})
        if case.id in listings
        else case
        for case in read_folder(folder)
    ], {}
