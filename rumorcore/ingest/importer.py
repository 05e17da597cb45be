"""Streams the cases in some sources, and accounts for every record."""

from collections.abc import Iterable, Iterator

from rumorcore.core import Case
from rumorcore.core.errors import InputError
from rumorcore.core.settings import Settings
from rumorcore.ingest.articles.article import Progress
from rumorcore.ingest.dispatch import Dispatch
from rumorcore.ingest.platforms.x_archive import Archive
from rumorcore.ingest.pool import Found, pooled
from rumorcore.ingest.report import Failure, Report
from rumorcore.ingest.sources import Options, Source, Upload
from rumorcore.ingest.tables.table import Table
from rumorcore.ingest.validation import shaped_as


class Import:
    """Iterate once, for cases and failures in order; `report` then says what was found.

    Exports of one platform are pooled, since a thread can span several files. Links are fetched
    only if `settings` are given.
    """

    def __init__(
        self,
        sources: Iterable[Source],
        options: Options | None = None,
        settings: Settings | None = None,
        progress: Progress | None = None,
    ) -> None:
        self.sources, self.options, self.settings = sources, options or Options(), settings
        self.progress = progress
        """Told the seconds of a recording as they are transcribed."""
        self.report = Report()
        self.tables: list[tuple[Upload, Table]] = []
        """The first rows of the tables in the uploads, for a page to show."""
        self.questions: list[tuple[Upload, Failure]] = []
        """The uploads' failures that other options would mend."""

    def __iter__(self) -> Iterator[Case | Failure]:
        for item in pooled(self._found(), self.report):
            if isinstance(item, Failure):
                self.report.failures += 1
            else:
                self.report.add(item)
            yield item
        assert not self.report.unaccounted, f"Some records are unaccounted for: {self.report}"

    def _found(self) -> Iterator[Found]:
        archives: dict[str, Archive] = {}
        for source in self.sources:
            upload = source if isinstance(source, Upload) else None
            options = (upload and upload.options) or self.options
            dispatch = Dispatch(options, self.report, self.settings, archives, self.progress)
            for item in dispatch.read(source):
                if upload and isinstance(item, Failure) and item.error.remedy:
                    self.questions.append((upload, item))
                yield item
            self.tables += [(upload, table) for table in dispatch.tables if upload]
        for archive in archives.values():
            try:
                with shaped_as("X's archive"):
                    posts = archive.posts()
                yield posts
            except InputError as error:
                yield Failure(archive.name, error)
