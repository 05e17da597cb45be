"""Tests a mapping of posts against the table's data. A doubt stops the import with a question.

A field that the user or a collector has settled is never doubted.
"""

import re
from collections.abc import Iterator
from itertools import filterfalse, islice

from rumorcore.core.errors import ColumnsError
from rumorcore.core.fields import is_blank
from rumorcore.ingest.tables.columns import POSTS
from rumorcore.ingest.tables.ids import NO_PARENT, is_platform_id, is_serial_number, linked_id
from rumorcore.ingest.tables.kinds import bare_name
from rumorcore.ingest.tables.placing import Placed
from rumorcore.ingest.tables.post_columns import PostColumns

_CELLS_TRIED = 200
_KEYS_TRIED = 30
_CONTENT = ("text", "title", "media", "alt_texts", "card_title", "links", "retweeted")
# Four words, or eight characters of a script that is written without spaces.
_PROSE = re.compile(r"(?![\[{])(?:(?:\S*[^\W\d]\S*\s+){3}\S|.*?[\u0e00-\u0eff\u3040-\u9fff]{8})")
_MOMENT = re.compile(
    r"""["']?(?:\d{4}[/.-]\d\d?[/.-]\d\d?\b|\d\d?[/.-]\w{1,3}[/.-]\d{2,4}\b"""
    r"""|\w{3} \w{3} \d\d \d\d:)"""
)
_PREFIX = re.compile(r"^(?:at://.*/|t[13]_)")
_CUT = re.compile(r"(?:…|\.\.\.).{0,30}$")


def questions(columns: PostColumns) -> Iterator[ColumnsError]:
    """What has to be answered before the rows are read, the most basic first."""
    sheet, collector = columns.sheet, columns.collector
    if "text" not in columns and not (collector and ("title" in columns or sheet.from_json)):
        cause = "No column that holds words is named like a post's text."
        if sheet.from_json:
            cause = (
                f"This JSON {f'from {sheet.platform} ' if sheet.platform else ''}is in no format "
                "that rumorcore knows, and no key is named like a post's text."
            )
        yield sheet.ask(cause, "Say which holds the text", "text=NAME")
    if "parent" in columns and "id" not in columns and "url" not in columns:
        cause = f"'{columns.name('parent')}' names parents, but no column is named like an id."
        yield sheet.ask(cause, "Say which holds each post's own id", "id=NAME")
    is_empty = not any(any(columns.column(own)) for own in _CONTENT)
    if collector and is_empty and not sheet.from_json and "text" not in columns.chosen:
        cause = f"The text would come from '{columns.name('text')}', which is empty in every row."
        yield sheet.ask(cause, "Say which holds the text", "text=NAME")
    if not collector and "text" not in columns.settled:
        yield from _altered_export(columns)
    if not (collector and collector.rows):
        for test in (_links_to_rows, _links_to_threads, _threads_by_author, _texts, _doubled_texts):
            yield from test(columns)
        yield from _times(columns)


def unresolved_parents(columns: PostColumns, placed: Placed) -> ColumnsError | None:
    """The question to ask if hardly any parent is in this table, or in another one beside it."""
    named = {row.parent for row in placed.rows if row.parent}
    if "parent" not in columns or "parent" in columns.settled or columns.collector or not named:
        return None
    ids = {row.id for row in placed.rows}
    if 5 * len(named & (ids | {row.source for row in placed.rows})) >= len(named):
        return None
    authors = {own.lstrip("@") for field in ("user", "handle") for own in columns.column(field)}
    are_accounts = any(own.startswith("@") or own in authors for own in named)
    # A search finds replies without their parents, and a thread's source can be absent.
    are_absent = all(map(is_platform_id, named)) and any(map(is_platform_id, ids))
    are_absent |= len(named) == 1 and min(named).isdigit() == min(ids).isdigit()
    if are_absent and not are_accounts:
        return None
    name = columns.name("parent")
    what = "accounts" if are_accounts else "posts that are not in the table"
    return columns.sheet.ask(
        f"'{name}' would be the parents, but it names {what}, such as '{min(named)[:40]}'.",
        "Say which holds the parents, if any, or which holds the ids that it names",
        f'parent=, "parent={name}" or id=NAME',
    )


def _altered_export(columns: PostColumns) -> Iterator[ColumnsError]:
    """A collector's signature less one column, where the rest is more than common names."""
    header = set(map(bare_name, columns.sheet.header))
    for collector, signs in columns.kind.signatures:
        missing = signs - header
        if len(missing) == 1 and len(signs) > 4 and not all(map(POSTS.field_named, signs & header)):
            name = next(own for own in collector.signs.split() if bare_name(own) in missing)
            yield columns.sheet.ask(
                f"It is like what {collector.name} writes, but has no column '{name}'.",
                "Put that column back, or check the other columns and say which holds the text",
                f'"text={columns.name("text")}"',
            )


def _links_to_rows(columns: PostColumns) -> Iterator[ColumnsError]:
    if "parent" in columns.settled or any(columns.column("parent")):
        return
    sheet = columns.sheet
    samples = {at: _references(sheet.column(at)) for at in columns.left_out()}
    samples = {at: own for at, own in samples.items() if own and not any(" " in v for _, v in own)}
    keys = [*columns.found.get("id", ()), *columns.found.get("url", ())]
    for key in keys + ([] if "id" in columns else list(samples)[:_KEYS_TRIED]) if samples else ():
        cells = sheet.column(key)
        forms = {_form(name) for _, name in _references(cells)}
        if not any(_form(name) in forms for at in samples if at != key for _, name in samples[at]):
            continue  # which saves parsing every link
        position = {_short_id(cell): row for row, cell in enumerate(cells) if cell}
        for at, sample in samples.items() if key in keys or len(position) == len(cells) else ():
            if at != key and _points_at_rows(sample, position, sheet.column(at)):
                name, own = sheet.header[at], sheet.header[key]
                yield sheet.ask(
                    f"'{name}' seems to hold each post's parent or thread, as named in '{own}'.",
                    "Say which holds the parents, or that none does",
                    f'"parent={name}"'
                    + ("" if key in keys else f' --column "id={own}"')
                    + f', "thread={name}" or parent=',
                )


def _short_id(cell: str) -> str:
    return _PREFIX.sub("", linked_id(cell))


def _form(name: str) -> tuple[bool, bool]:
    return name.isdigit(), is_serial_number(name)


def _references(cells: list[str]) -> list[tuple[int, str]]:
    filled = (own for own in enumerate(cells) if not _names_nothing(own[1]))
    return [(row, _short_id(cell)) for row, cell in islice(filled, _CELLS_TRIED)]


def _names_nothing(cell: str) -> bool:
    return is_blank(cell) or cell.lower() in NO_PARENT


def _points_at_rows(
    sample: list[tuple[int, str]], position: dict[str, int], cells: list[str]
) -> bool:
    steps = [position[name] - row for row, name in sample if name in position]
    if not all(is_serial_number(name) for _, name in sample):
        is_common = 2 * len(steps) >= len(sample)
        return any(steps) and (is_common or any(is_platform_id(name) for _, name in sample))
    # Counts can equal small ids by chance, but not in every row and all in one direction.
    one_way = all(step < 0 for step in steps) or all(step > 0 for step in steps)
    return len(steps) == len(sample) and one_way and any(map(_names_nothing, cells))


def _links_to_threads(columns: PostColumns) -> Iterator[ColumnsError]:
    if "thread" in columns or not {"thread", "rows"}.isdisjoint(columns.chosen):
        return
    for at in columns.left_out():
        if columns.links_to_posts(at) and columns.repeats(at, only_tops=True) > 0.5:
            name = columns.sheet.header[at]
            yield columns.sheet.ask(
                f"Many rows link to the same post in '{name}', as comments on it would.",
                "Say which column names each row's thread, or that none does",
                f'"thread={name}" or thread=',
            )


def _threads_by_author(columns: PostColumns) -> Iterator[ColumnsError]:
    if "thread" not in columns or "thread" in columns.settled:
        return
    rows = [
        own for own in zip(columns.column("thread"), columns.authors(), strict=True) if all(own)
    ]
    threads, authors = {thread for thread, _ in rows}, {author for _, author in rows}
    are_paired = 1 < len(set(rows)) == len(threads) == len(authors) < len(rows)
    if (
        are_paired
        and threads.isdisjoint(columns.column("id"))
        and not any(columns.column("parent"))
    ):
        name = columns.name("thread")
        yield columns.sheet.ask(
            f"'{name}' would name the threads, but it repeats by author, as an account's id does.",
            "Say which column names each row's thread, or that none does",
            f'thread=NAME, "thread={name}" or thread=',
        )


def _texts(columns: PostColumns) -> Iterator[ColumnsError]:
    """Texts that are mostly empty, and words in other columns that would reach no post."""
    if "text" in columns.settled:
        return
    sheet, name = columns.sheet, columns.name("text")
    parts = zip(columns.column("title"), columns.column("text"), strict=True)
    texts = [f"{title} {text}".strip() for title, text in parts]
    advice = "Say which column holds the text, which can be the same one"
    for at in columns.left_out():
        other, cells = sheet.header[at], sheet.column(at)
        if _holds_lost_text(columns, other, cells, texts):
            yield sheet.ask(
                f"The text would come from '{name}', and the words in '{other}' would reach no "
                "post.",
                f"{advice}, or what '{other}' is",
                f'"text={name}", "text={other}", "title={other}" or "source_text={other}"',
            )
    others = zip(*map(columns.column, ("media", "retweeted", "links")), strict=True)
    empty = sum(not (text or any(own)) for text, own in zip(texts, others, strict=True))
    if 2 * empty > len(texts) > 1:
        cause = f"The text would come from '{name}', which is empty in {empty:,} of its rows."
        yield sheet.ask(cause, advice, f'text=NAME or "text={name}"')


def _holds_lost_text(columns: PostColumns, name: str, cells: list[str], texts: list[str]) -> bool:
    """Whether a column is more than a remark on each post, or a fact about its author."""
    filled = islice((row for row, cell in enumerate(cells) if cell), _CELLS_TRIED)
    lost = [
        row
        for row in filled
        if _PROSE.match(cells[row]) and _CUT.sub("", cells[row]).strip() not in texts[row]
    ]
    if not lost:
        return False
    if columns.kind.field_named(name) in ("text", "title"):
        return True
    authors = columns.authors()
    by_author = {(authors[row], cells[row]) for row in lost}
    if len(by_author) == len(dict(by_author)) < len(lost) and all(dict(by_author)):
        return False
    stands_alone = sum(not texts[row] for row in lost)
    if 10 * stands_alone >= len(lost):
        return True
    if any(columns.column("parent")) or 2 * len(lost) <= min(len(cells), _CELLS_TRIED):
        return False
    return sum(len(cells[row]) - len(texts[row]) for row in lost) > 0


def _times(columns: PostColumns) -> Iterator[ColumnsError]:
    """Where parents give the order of the posts, a thread does not depend on their times."""
    if "time" in columns or "time" in columns.settled or any(columns.column("parent")):
        return
    for at in columns.left_out():
        cells = list(islice(filterfalse(is_blank, columns.sheet.column(at)), _CELLS_TRIED))
        if cells and all(map(_MOMENT.match, cells)):
            name = columns.sheet.header[at]
            yield columns.sheet.ask(
                f"No column is named like a post's time, but '{name}' holds dates.",
                "Say which column holds the times, or that none does",
                f'"time={name}" or time=',
            )


def _doubled_texts(columns: PostColumns) -> Iterator[ColumnsError]:
    if "title" not in columns or "title" in columns.settled:
        return
    pairs = [own for own in zip(*map(columns.column, ("title", "text")), strict=True) if all(own)]
    doubled = sum(_CUT.sub("", title).strip() in text for title, text in pairs)
    repeated = columns.repeats(columns.found["title"][0]) > 0.5
    if repeated or 2 * doubled > len(pairs):
        title, text = columns.name("title"), columns.name("text")
        how = "is the same in many rows" if repeated else f"repeats the words of '{text}'"
        yield columns.sheet.ask(
            f"'{title}' would go before each text as its title, but it {how}.",
            "Say that there is no title, or that it holds the source's text",
            f'title=, "source_text={title}" or "title={title}"',
        )
