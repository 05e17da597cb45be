"""A user's own labels of replies: the stances in cases' reviews, or in a table."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from rumorcore.backends.bases import Bases
from rumorcore.core import Cascade
from rumorcore.core.errors import InputError
from rumorcore.ingest import Options
from rumorcore.ingest.tables.files import read_sheets
from rumorcore.models.stance import STANCES
from rumorcore.training.corpora import Corpus
from rumorcore.training.data import Say
from rumorcore.training.grouping import stories_of
from rumorcore.training.labelled_replies import LabelledThread

_COLUMNS = ("thread", "post", "stance")


def labelled_threads(
    corpora: Sequence[Corpus], table: Path | None, options: Options, bases: Bases, say: Say
) -> list[LabelledThread]:
    """The threads that have labelled replies, each with an event. A table overrules a review."""
    listed = _read_table(table, options) if table else {}
    name, unmatched, threads = " and ".join(corpus.name for corpus in corpora), set(listed), []
    for case in (case for corpus in corpora for case in corpus.cases):
        if isinstance(case, Cascade):
            stances: dict[str, str] = dict(case.review.stances) if case.review else {}
            for post in case.posts[1:]:
                for key in ((thread, post.id) for thread in (case.id, case.key)):
                    if key in listed:
                        stances[post.id] = listed[key]
                        unmatched.discard(key)
            replies = (post.id for post in case.posts[1:] if not post.missing)
            if own := {post: stances[post] for post in replies if post in stances}:
                threads.append(LabelledThread(case, own, name))
    if unmatched:
        thread, reply = min(unmatched)
        say(f"{len(unmatched):,} label(s) matched no reply, such as post {reply} of {thread}.")
    stories = stories_of([thread.cascade for thread in threads], bases) if threads else []
    return [
        thread._replace(cascade=thread.cascade.model_copy(update={"event": event}))
        for thread, story in zip(threads, stories, strict=True)
        for event in [thread.cascade.event or story]
    ]


def _read_table(path: Path, options: Options) -> dict[tuple[str | None, str], str]:
    sheet = read_sheets(path, replace(options, columns={}))[0]
    header = [name.strip().casefold() for name in sheet.header]
    if not set(_COLUMNS) <= set(header):
        raise InputError(
            f"{path}: a table of stances needs the columns thread, post and stance. Its columns "
            f"are: {', '.join(name[:40] for name in sheet.header[:30])}."
        )
    labels: dict[tuple[str | None, str], str] = {}
    for number, cells in sheet.rows:
        # A leading apostrophe keeps a spreadsheet from running or rounding the cell.
        thread, post, stance = (cells[header.index(c)].strip().removeprefix("'") for c in _COLUMNS)
        if stance and stance.casefold() not in STANCES:
            raise InputError(f"{path}, row {number}: '{stance}' is not {', '.join(STANCES)}.")
        if stance and labels.setdefault((thread, post), stance.casefold()) != stance.casefold():
            raise InputError(f"{path}, row {number}: post {post} has a second stance. Keep one.")
    return labels
