"""Who posted or reposted what, and when, without building threads.

A CSV or TSV file of any size is streamed. Every other source goes through `Import`.
"""

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from rumorcore.core import Cascade, Case
from rumorcore.core.errors import InputError
from rumorcore.core.identity import digest
from rumorcore.core.settings import Settings
from rumorcore.ingest.importer import Import
from rumorcore.ingest.platforms.twitter_v2 import without_retweet_prefix
from rumorcore.ingest.report import ADVERTS, EMPTY, RETWEETS, Failure, Report
from rumorcore.ingest.sources import Options, Source, open_source
from rumorcore.ingest.tables import rows as row
from rumorcore.ingest.tables.columns import POSTS
from rumorcore.ingest.tables.delimited import delimited_sheet, separator_of
from rumorcore.ingest.tables.ids import check_digits_kept, id_in
from rumorcore.ingest.tables.kinds import Cells
from rumorcore.ingest.tables.post_columns import PostColumns
from rumorcore.ingest.tables.questions import questions
from rumorcore.ingest.values import Values

_DELIMITED = re.compile(r".*\.(?:csv|tsv|tab)(?:\.(?:gz|xz|bz2))?", re.IGNORECASE)
_LINES_MAPPED = 2_000
_ROWS_AT_ONCE = 1_000
_FIELDS = {"id", "text", "title", "user", "handle", "name", "time", "date", "zone", "url", "links"}
_FIELDS |= {"card_link", "retweeted", "is_retweet", "is_advert", "reposter", "repost_time"}


class Action(NamedTuple):
    id: str
    account: str | None
    name: str | None
    time: float | None
    """Seconds since 1970."""
    text: str
    links: tuple[str, ...]
    """Those that it has beside its text."""
    reposted: str | None
    """For a repost, the id of the post that it repeats."""


def actions_of(cases: Iterable[Case]) -> Iterator[Action]:
    for case in cases:
        if not isinstance(case, Cascade):
            continue
        names = {user.id: user.handle or user.name for user in case.users}
        for post in case.posts:
            if not post.missing:
                links = tuple(own.url for own in post.attachments if own.url and own.kind == "link")
                time = post.time.timestamp() if post.time else None
                yield Action(
                    post.id, post.user, names.get(post.user or ""), time, post.text, links, None
                )
            for user in post.reposted_by:
                moment = post.reposted_at.get(user)
                time = moment.timestamp() if moment else None
                yield Action(f"{post.id}/{user}", user, names.get(user), time, "", (), post.id)


class Actions:
    """Iterate once; `report` then says what was found. A post that is listed twice comes twice."""

    def __init__(
        self,
        sources: Iterable[Source],
        options: Options | None = None,
        settings: Settings | None = None,
    ) -> None:
        options = options or Options()
        # Threads do not matter here, so there is no need to ask about them.
        self._options = replace(options, columns={"rows": "posts", **options.columns})
        self._streamed: list[Path] = []
        others = []
        for source in sources:
            is_path = isinstance(source, str | Path) and _DELIMITED.fullmatch(str(source))
            if is_path and Path(str(source)).is_file():
                self._streamed.append(Path(str(source)))
            else:
                others.append(source)
        self._import = Import(others, self._options, settings)
        self.report: Report = self._import.report

    def __iter__(self) -> Iterator[Action | Failure]:
        for item in self._import:
            yield from [item] if isinstance(item, Failure) else actions_of([item])
        for path in self._streamed:
            try:
                yield from self._stream(path)
            except csv.Error as error:
                yield self._failure(str(path), InputError(f"The table is damaged: {error}."))
            except InputError as error:
                yield self._failure(str(path), error)

    def _stream(self, path: Path) -> Iterator[Action | Failure]:
        with open_source(path) as stream:
            options = self._options.for_stream(stream)
            lines = map(options.checked, options.lines(stream))
            head = _first_records(lines)
            sheet = delimited_sheet("".join(head), options.columns)
            columns = PostColumns(sheet, POSTS, {"parent": "", "thread": "", **options.columns})
            if question := next(questions(columns), None):
                raise question
            check_digits_kept(columns.column("id"))
            self.report.add_mapping(str(path), columns.describe(), columns.mapping())
            dates = (cell for field in row.DATE_FIELDS for cell in columns.column(field))
            values = Values(options.date_order, dates)
            rest = csv.reader(
                lines, delimiter=separator_of(head, options.columns), skipinitialspace=True
            )
            numbered = ((len(head) + rest.line_num, cells) for cells in rest)
            yield from self._rows(str(path), columns, chain(sheet.rows, numbered), values)
            for note in (*sheet.notes, *values.notes()):
                self.report.note(f"{path}: {note}")

    def _rows(
        self, name: str, columns: PostColumns, rows: Iterator[tuple[int, list[str]]], values: Values
    ) -> Iterator[Action | Failure]:
        header, collector = columns.sheet.header, columns.collector
        mend, platform = collector and collector.mend, collector.platform if collector else None
        found = [own for own in columns.found.items() if mend or own[0] in _FIELDS]
        places = [(field, at) for field, own in found for at in reversed(own)]
        while batch := list(islice(rows, _ROWS_AT_ONCE)):
            mapped = []
            for number, cells in batch:
                if len(cells) == len(header) and cells != header:
                    mapped.append(
                        (number, {f: own for f, at in places if (own := cells[at].strip())})
                    )
                elif any(cells) and cells != header:
                    error = InputError(f"It has {len(cells)} cells, and the header {len(header)}.")
                    yield self._failure(f"{name}, row {number}", error)
            if mend:
                mend([own for _, own in mapped])
            for number, post in mapped:
                if not post or row.is_yes(post, "is_advert"):
                    self.report.set_aside[ADVERTS if post else EMPTY] += 1
                    continue
                action = _action(post, platform, values, number)
                if action.reposted:
                    self.report.set_aside[RETWEETS] += 1
                else:
                    self.report.posts += 1
                yield action
                if user := post.get("reposter"):
                    moment = values.time(post.get("repost_time"), f"Row {number}")
                    time = moment.timestamp() if moment else None
                    yield Action(f"{action.id}/{user}", user, None, time, "", (), action.id)

    def _failure(self, place: str, error: InputError) -> Failure:
        self.report.failures += 1
        return Failure(place, error)


def _first_records(lines: Iterator[str]) -> list[str]:
    """Enough lines to map the columns from, ending outside quotes."""
    head = list(islice(lines, _LINES_MAPPED))
    quotes = sum(line.count('"') for line in head)
    while quotes % 2 and len(head) < 2 * _LINES_MAPPED and (line := next(lines, "")):
        head.append(line)
        quotes += line.count('"')
    return head


def _action(cells: Cells, platform: str | None, values: Values, number: int) -> Action:
    moment = values.time(row.moment_of(cells), f"Row {number}")
    text = row.as_shown(row.titled(cells.get("title"), cells.get("text")), platform)
    reposted = id_in(cells.get("retweeted"))
    if not reposted and row.is_yes(cells, "is_retweet"):
        reposted = digest(without_retweet_prefix(text))
    links = row.links_of(cells)
    if "card_link" in cells:
        links.append(cells["card_link"])
    return Action(
        id_in(cells.get("id")) or row.content_id(cells, moment),
        row.author_of(cells) or None,
        cells.get("handle") or cells.get("name"),
        moment.timestamp() if moment else None,
        text,
        tuple(links),
        reposted or None,
    )
