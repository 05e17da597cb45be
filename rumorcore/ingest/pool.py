"""Joins what several files hold, since a thread can span them, and keeps the cases in order."""

from collections.abc import Iterable, Iterator

from rumorcore.core import Case
from rumorcore.core.errors import InputError
from rumorcore.ingest.report import Failure, Report
from rumorcore.ingest.thread_builder import ThreadBuilder

Found = Case | Failure | ThreadBuilder
"""What a parser gives: something complete, or posts that more may join."""

# Past this many items that wait behind an export, it is closed, so that long streams stay streams.
_MOST_WAITING = 1_000


def pooled(found: Iterable[Found], report: Report) -> Iterator[Case | Failure]:
    waiting: list[Found] = []
    by_scope: dict[tuple[str | None, str], ThreadBuilder] = {}
    for item in found:
        if isinstance(item, ThreadBuilder) and (earlier := _partner(item, by_scope, waiting)):
            earlier.absorb(item)
            continue
        waiting.append(item)
        if not isinstance(waiting[0], ThreadBuilder) or len(waiting) > _MOST_WAITING:
            yield from _finished(waiting, report)
            waiting, by_scope = [], {}
    yield from _finished(waiting, report)


def _partner(
    builder: ThreadBuilder,
    by_scope: dict[tuple[str | None, str], ThreadBuilder],
    waiting: list[Found],
) -> ThreadBuilder | None:
    """The earlier builder that this one belongs with. With none, it opens its scope."""
    if builder.scope is not None and (builder.platform, builder.scope) in by_scope:
        return by_scope[builder.platform, builder.scope]
    partner = next(
        (
            other
            for other in reversed(waiting)
            if isinstance(other, ThreadBuilder)
            and None in (other.scope, builder.scope)
            and other.name != builder.name
            and other.completes(builder)
        ),
        None,
    )
    if builder.scope is not None:
        by_scope[builder.platform, builder.scope] = partner or builder
    return partner


def _finished(waiting: list[Found], report: Report) -> Iterator[Case | Failure]:
    for item in waiting:
        if not isinstance(item, ThreadBuilder):
            yield item
            continue
        if item.question:
            yield Failure(item.name, item.question)
            continue
        is_empty = True
        for built in item.cascades(report):
            is_empty = False
            yield built.within(item.name) if isinstance(built, Failure) else built
        if is_empty:
            aside = "".join(f" {why} set aside: {n:,}." for why, n in item.set_aside.items())
            yield Failure(item.name, InputError(f"The export holds no posts.{aside} Get it again."))
