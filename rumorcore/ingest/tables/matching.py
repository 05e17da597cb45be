"""Which column holds which field: the user's choice, then the collector's, then names and data."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import cast, get_args

from rumorcore.core.errors import InputError
from rumorcore.core.fields import is_blank
from rumorcore.ingest.permalinks import parse_permalink
from rumorcore.ingest.tables.collectors import RowKind, find_collector
from rumorcore.ingest.tables.columns import (
    CLAIM_FIELDS,
    POST_FIELDS,
    USUAL_NAMES,
    bare_name,
    column_named,
    names_a_comment,
    names_a_post,
    usual_columns,
)
from rumorcore.ingest.tables.ids import bare_id
from rumorcore.ingest.tables.sheet import Sheet

ROWS = "rows"
"""Chosen as a column is, though it is none: its value is a `RowKind`."""
NO_PARENT = ("0", "-1", "root", "missing", "false")

_FLAGS = ("true", "false", "yes", "no")
_ONLY_FLAGS = ({"true", "false"}, {"false"})
_SPREAD_REPLY = re.compile(r".*(?:comments|replies)[/.]\d+[/.]text", re.IGNORECASE)
_LINKS_TRIED = 20


def holds_verdicts(header: list[str]) -> bool:
    """Whether rumorcore wrote this table, so that its `label` is a prediction."""
    names = set(map(bare_name, header))
    per_class = any(name.startswith(("p(", "label(")) for name in header)
    return per_class or "givenlabel" in names or names >= {"confidence", "conclusive"}


class Columns:
    """A sheet's columns by field. Where a field has several, a row's first filled one counts."""

    def __init__(self, sheet: Sheet, chosen: Mapping[str, str]) -> None:
        self.sheet = sheet
        self.collector = find_collector(sheet.header)
        self.found: dict[str, list[int]] = {}
        self.settled: set[str] = set()
        """The fields that the user or the collector has decided, with a column or with none."""
        self.row_kind: RowKind | None = None
        self.has_no_author = chosen.get("user") == ""
        self.notes: list[str] = []
        self._usual = usual_columns(sheet.header)

        self._take_chosen(chosen)
        for field, names in self.collector.columns.items() if self.collector else ():
            self._take_named(field, names.split())
        if holds_verdicts(sheet.header) and "label" not in self.settled:
            self._settle("label", [column_named(sheet.header, "given_label")])
            self.notes.append("Its column 'label' holds rumorcore's verdicts, and was not read.")
        self._match_text()
        for field in [own for own in USUAL_NAMES if own not in ("id", "url", "text", "title")]:
            self._match(field, self._free(field))
        self._check_parents()
        self._match_id()
        self._match_url()
        self._match_source_text()
        self._match("title", self._free("title"))
        if spread := next(filter(_SPREAD_REPLY.fullmatch, sheet.header), None):
            self.notes.append(
                f"The replies in columns such as '{spread}' were not read. Export it as JSON."
            )

    def __contains__(self, field: str) -> bool:
        return field in self.found

    def name(self, field: str) -> str:
        return self.sheet.header[self.found[field][0]] if field in self.found else ""

    def rows(self) -> Iterator[tuple[int, dict[str, str]]]:
        """Each row's number, and its filled cells by field."""
        filler = self.collector.filler if self.collector else ""
        places = [(field, at) for field, own in self.found.items() for at in reversed(own)]
        for number, cells in self.sheet.rows:
            row = {}
            for field, at in places:
                cell = cells[at]
                is_empty = not cell or (cell == filler and field != "text")
                if not (is_empty or (field == "parent" and cell == "0" and field in row)):
                    row[field] = cell
            if len(self.found.get("source_text", ())) > 1:
                row["source_text"] = "\n\n".join(
                    filter(None, (cells[at] for at in self.found["source_text"]))
                )
            yield number, row

    def unnamed_parents(self) -> tuple[str, str] | None:
        """Two columns, if one with no known name holds the other's values as a parent would."""
        if (
            "parent" in self.found
            or "parent" in self.settled
            or (self.collector and self.collector.name)
        ):
            return None
        free = [at for at in range(len(self.sheet.header)) if not self._is_taken(at)]
        values = {
            at: [bare_id(cell) for cell in self.sheet.column(at)]
            for at in free + self.found.get("id", [])
        }
        partial = [at for at in free if any(values[at]) and not all(values[at])]
        for own in self.found.get("id") or free:
            position = {cell: row for row, cell in enumerate(values[own]) if cell}
            for at in partial if len(position) == len(self.sheet.rows) else ():
                if _points_at_rows(values[at], position):
                    return self.sheet.header[own], self.sheet.header[at]
        return None

    def _take_chosen(self, chosen: Mapping[str, str]) -> None:
        for field, name in chosen.items():
            if field == ROWS:
                if name and name not in get_args(RowKind):
                    raise InputError(f"Rows are {', '.join(get_args(RowKind))}, not '{name}'.")
                self.row_kind = cast(RowKind, name) or None
                continue
            if field not in USUAL_NAMES:
                fields = ", ".join((*POST_FIELDS, *CLAIM_FIELDS))
                raise InputError(f"A column cannot hold '{field}'. Choose from {fields}.")
            at = column_named(self.sheet.header, name) if name else None
            if name and at is None:
                cause = f"There is no column '{name}' to take the {field} from."
                raise self.sheet.ask(cause, "Name another", f"{field}=NAME")
            self._settle(field, [at])

    def _take_named(self, field: str, names: list[str]) -> None:
        places = [column_named(self.sheet.header, name) for name in names]
        free: list[int | None] = [at for at in places if at is not None and not self._is_taken(at)]
        if field not in self.settled and (free or not names):
            self._settle(field, list(dict.fromkeys(free)))

    def _settle(self, field: str, places: list[int | None]) -> None:
        self.settled.add(field)
        if own := [at for at in places if at is not None]:
            self.found[field] = own

    def _is_taken(self, at: int) -> bool:
        return any(at in own for own in self.found.values())

    def _free(self, field: str) -> list[int]:
        return [at for at in self._usual.get(field, ()) if not self._is_taken(at)]

    def _match(self, field: str, candidates: list[int]) -> None:
        """The first, and after it any that are filled only where it is empty."""
        if field in self.settled or field in self.found or not candidates:
            return
        first = self.sheet.column(candidates[0]) if candidates[1:] else []
        others = [
            at
            for at in candidates[1:]
            if field in ("text", "user", "time")
            and not any(a and b for a, b in zip(first, self.sheet.column(at), strict=True))
        ]
        self.found[field] = [candidates[0], *others]

    def _match_text(self) -> None:
        """Of several, one that holds words, and not the same words in row after row."""

        def faults(at: int) -> tuple[bool, bool]:
            cells = [cell for cell in self.sheet.column(at) if cell]
            has_words = any(not (own.isdigit() or own.lower() in _FLAGS) for own in cells)
            return not has_words, 2 * len(set(cells)) <= len(cells)

        candidates = [at for at in self._free("text") if not self._holds_flags(at)]
        # Elsewhere "Comments" is a count, or the odd remark of whoever keeps the table.
        plural = None if candidates else column_named(self.sheet.header, "comments")
        if plural is not None and all(self.sheet.column(plural)) and not faults(plural)[0]:
            candidates = [plural]
        if len(candidates) > 1:
            candidates.sort(key=faults)
            candidates[1:] = [at for at in candidates[1:] if not faults(at)[0]]
        if not candidates and (self.collector or any(map(names_a_post, self.sheet.header))):
            candidates = self._free("title")
        self._match("text", candidates)

    def _holds_flags(self, at: int) -> bool:
        """As `caption` and `reply` can, though they are also names for a text."""
        return {cell.lower() for cell in self.sheet.column(at)} in _ONLY_FLAGS

    def _check_parents(self) -> None:
        """A column such as `reply_to` can hold the name of the account that is answered."""
        if "parent" not in self.found or "parent" in self.settled:
            return
        accounts = {
            cell.lstrip("@").casefold()
            for field in ("user", "handle", "name")
            for at in self.found.get(field, ())
            for cell in self.sheet.column(at)
        }
        ids = {bare_id(cell) for at in self._free("id") for cell in self.sheet.column(at)} - {""}
        named = {bare_id(cell) for cell in self.sheet.column(self.found["parent"][0])}
        named = {own for own in named if own and own.lower() not in NO_PARENT}
        if not named or named & ids:
            return
        are_numbers = bool(ids) and all(own.isdigit() for own in ids)
        names = [
            own
            for own in named
            if own.startswith(("@", "[", "{"))
            or own.casefold() in accounts
            or (are_numbers and own.isalpha())
        ]
        if 2 * len(names) > len(named):
            self.notes.append(f"The column '{self.name('parent')}' names accounts, not posts.")
            self.found["is_reply"] = self.found.pop("parent")

    def _shared(self, at: int, only_tops: bool = False) -> float:
        """The share of rows whose value in this column is also that of a row with another text."""
        texts: dict[tuple[str, ...], list[str]] = defaultdict(list)
        thread, parent = self.found.get("thread", []), self.found.get("parent", [])
        for _, cells in self.sheet.rows:
            if not is_blank(cells[at]) and not (
                only_tops and any(bare_id(cells[p]) for p in parent)
            ):
                key = (cells[at], *(cells[own] for own in thread))
                texts[key].append("".join(cells[own] for own in self.found.get("text", ())))
        shared = sum(len(own) for own in texts.values() if len(set(own)) > 1)
        return shared / (sum(map(len, texts.values())) or 1)

    def _match_id(self) -> None:
        """The column that tells rows apart and that parents name. One that repeats is a thread."""
        candidates = self._free("id")
        if "id" not in self.settled and candidates:
            best = min(candidates, key=self._faults_as_id) if candidates[1:] else candidates[0]
            if not self._names_threads(best):
                self.found["id"] = [best]
            elif "thread" not in self.settled:
                self.found["thread"] = [best]
                self.row_kind = self.row_kind or "comments"
                self.notes.append(
                    f"'{self.sheet.header[best]}' repeats with different texts, so it was taken "
                    "to name the post that each row comments on."
                )
        for at in self._free("id") if "id" in self.found else ():
            is_above = names_a_comment(self.name("id")) and names_a_post(self.sheet.header[at])
            if is_above and self._threads_are_branches():
                self.found["thread"] = [at]
            elif is_above or self._shared(at) > 0.5 or self._is_named_by_ids(at):
                self._match("thread", [at])

    def _threads_are_branches(self) -> bool:
        """Whether what the table calls a thread is one comment with its replies."""
        if "thread" not in self.found or "thread" in self.settled:
            return False
        ids = set(self.sheet.column(self.found["id"][0]))
        return ids.issuperset(filter(None, self.sheet.column(self.found["thread"][0])))

    def _faults_as_id(self, at: int) -> tuple[bool, bool, int]:
        ids = [bare_id(cell) for cell in self.sheet.column(at)]
        known = set(ids) - {""}
        hits = sum(
            (other := bare_id(cell)) in known and other != own
            for field in ("parent", "thread")
            for column in self.found.get(field, ())
            for own, cell in zip(ids, self.sheet.column(column), strict=True)
        )
        return not known, self._shared(at) > 0.5, -hits

    def _names_threads(self, at: int) -> bool:
        if "parent" in self.found or "claim" in self.found:
            return False
        shared = self._shared(at)
        if names_a_post(self.sheet.header[at]):
            return shared > 0.5 or (shared > 0 and names_a_comment(self.name("text")))
        ids = self.sheet.column(at)
        return shared > 0.5 and len(ids) >= max(4, 2 * len(set(ids)))

    def _is_named_by_ids(self, at: int) -> bool:
        """As `post_id` is where it is filled for comments only, or seldom repeats."""
        if not names_a_post(self.sheet.header[at]):
            return False
        return (
            names_a_comment(self.name("text"))
            or self._shared(at) > 0
            or (self.sheet.from_json and not all(self.sheet.column(at)))
        )

    def _match_url(self) -> None:
        """A link that many posts share is their thread's, or else a page that they all cite."""
        if "claim" in self.found:
            self._match("url", self._free("url"))
        for at in sorted(self._free("url"), key=lambda at: not self._links_to_posts(at)):
            is_above = names_a_post(self.sheet.header[at]) and any(
                names_a_comment(self.name(field)) for field in ("id", "text")
            )
            if not is_above and self._shared(at, only_tops=True) <= 0.5:
                self._match("links" if self._is_cited(at) else "url", [at])
            elif self._is_cited(at):
                self._match("links", [at])
            else:
                self._match("source_url" if "thread" in self.found else "thread", [at])

    def _links_to_posts(self, at: int) -> bool:
        cells = [cell for cell in self.sheet.column(at) if cell][:_LINKS_TRIED]
        return bool(cells) and all(map(parse_permalink, cells))

    def _is_cited(self, at: int) -> bool:
        """Beside a column of the posts' own addresses, a plain `link` is what they link to."""
        if "url" not in self.found or names_a_post(self.sheet.header[at]):
            return False
        return self._links_to_posts(self.found["url"][0]) and not self._links_to_posts(at)

    def _match_source_text(self) -> None:
        """A table of comments often repeats the post's own words on every row."""
        if "claim" in self.found or "source_text" in self.settled or "source_text" in self.found:
            return
        are_comments = any(names_a_comment(self.name(field)) for field in ("id", "text"))
        own = []
        for at in self._free("title") + self._free("text"):
            cells = self.sheet.column(at)
            if not any(" " in cell for cell in cells):
                continue
            named = are_comments and bare_name(self.sheet.header[at]).startswith(("post", "video"))
            if (named or self._shared(at) > 0.5) and self._is_constant_in_threads(cells):
                own.append(at)
        if own and ("thread" in self.found or are_comments):
            self.found["source_text"] = own

    def _is_constant_in_threads(self, cells: list[str]) -> bool:
        if "thread" not in self.found:
            return True
        threads = self.sheet.column(self.found["thread"][0])
        pairs = {pair for pair in zip(threads, cells, strict=True) if pair[1]}
        return len(pairs) == len({thread for thread, _ in pairs})


def _points_at_rows(cells: list[str], position: dict[str, int]) -> bool:
    """Whether each filled cell names another row. Counts can do so by chance, but not in order."""
    steps = []
    for row, cell in enumerate(cells):
        if cell and position.get(cell, row) == row:
            return False
        if cell:
            steps.append((position[cell] < row, cell.isdigit() and len(cell) < 6))
    return len({before for before, _ in steps}) == 1 or not any(small for _, small in steps)
