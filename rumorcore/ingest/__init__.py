"""Parses users' files into threads and claims. `Import` is the way in."""

from rumorcore.core import Case
from rumorcore.ingest.importer import Import
from rumorcore.ingest.report import Failure
from rumorcore.ingest.sources import Options, Source, Upload

__all__ = ["Failure", "Import", "Options", "Source", "Upload"]


def read(path: Source) -> list[Case]:
    """The cases in one file. The first failure is raised."""
    cases = []
    for item in Import([path]):
        if isinstance(item, Failure):
            raise item.error
        cases.append(item)
    return cases
