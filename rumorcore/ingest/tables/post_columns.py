"""The mapping for a table of posts, where one name can mean two things.

`post_id` is a post's own id in a table of posts, and names the thread in a table of comments.
"""

from collections import defaultdict

from rumorcore.core.fields import is_blank
from rumorcore.ingest.permalinks import parse_permalink
from rumorcore.ingest.tables.columns import CLAIM_FIELDS, names_a_comment, names_a_post
from rumorcore.ingest.tables.ids import bare_id
from rumorcore.ingest.tables.kinds import bare_name, column_named
from rumorcore.ingest.tables.mapping import ColumnMap

_NO_WORDS = ("true", "false")
_LINKS_TRIED = 20


def holds_verdicts(header: list[str]) -> bool:
    """Whether rumorcore wrote this table, so that its `label` is a prediction."""
    names = set(map(bare_name, header))
    per_class = any(name.startswith(("p(", "label(")) for name in header)
    return per_class or "givenlabel" in names or names >= {"confidence", "conclusive"}


class PostColumns(ColumnMap):
    @property
    def of_comments(self) -> bool:
        """Whether the rows are named as comments. People also call any text "Comment"."""
        names = (self.name(field) for field in ("id", "parent", "text"))
        return any(names_a_comment(name) and bare_name(name) != "comment" for name in names)

    def authors(self) -> list[str]:
        parts = zip(*map(self.column, ("user", "handle", "name")), strict=True)
        return [user or handle or name for user, handle, name in parts]

    def repeats(self, at: int, only_tops: bool = False) -> float:
        """The share of rows whose value in this column is also that of a row with another text."""
        texts = defaultdict(list)
        fields = (self.column(field) for field in ("text", "thread", "parent"))
        for cell, text, thread, parent in zip(self.sheet.column(at), *fields, strict=True):
            if not is_blank(cell) and not (only_tops and bare_id(parent)):
                texts[cell, thread].append(text)
        shared = sum(len(own) for own in texts.values() if len(set(own)) > 1)
        return shared / (sum(map(len, texts.values())) or 1)

    def links_to_posts(self, at: int) -> bool:
        cells = [cell for cell in self.sheet.column(at) if cell][:_LINKS_TRIED]
        return bool(cells) and all(map(parse_permalink, cells))

    def _match_names(self) -> None:
        if holds_verdicts(self.sheet.header) and "label" not in self.settled:
            given = column_named(self.sheet.header, "given_label")
            self._take("label", *([] if given is None else [given]))
            self.settled.add("label")
        authors = list(self._usual.get("user", ()))
        if "user" in self.chosen and self.found.get("user") != authors[:1]:
            # A column that was turned down as the author must not come back as the name shown.
            names = [at for at in self._usual.get("name", ()) if at not in authors]
            self._usual = {**self._usual, "name": names}
        self._match("text", self._texts())
        for field in self.kind.names:
            if field not in ("id", "url", "text", "title", *CLAIM_FIELDS):
                self._match(field, self._free(field))
        if "claim" in self and "parent" not in self:
            super()._match_names()
            return
        self._match_ids()
        self._match_links()
        self._match_source_text()
        self._match("title", self._free("title"))
        # The text of a table of videos or submissions can be their titles alone.
        if "text" not in self and "title" in self and names_a_post(self.name("id")):
            self._take("text", *self.found.pop("title"))

    def _match(self, field: str, candidates: list[int]) -> None:
        """The first, and after it any that are filled only where it is empty."""
        if field in ("text", "user", "time") and candidates[1:]:
            first = self.sheet.column(candidates[0])
            others = (zip(first, self.sheet.column(at), strict=True) for at in candidates[1:])
            apart = [not any(a and b for a, b in pairs) for pairs in others]
            self._take(field, candidates[0], *(at for at in candidates[1:] if apart.pop(0)))
        self._take(field, *candidates[:1])

    def _texts(self) -> list[int]:
        """The columns named like a text that hold words, those that repeat least first."""

        def has_words(at: int) -> bool:
            cells = self.sheet.column(at)
            return any(own and not own.isdigit() and own.lower() not in _NO_WORDS for own in cells)

        def is_repeated(at: int) -> bool:
            cells = [cell for cell in self.sheet.column(at) if cell]
            return 2 * len(set(cells)) <= len(cells)

        named = self._free("text")
        # Where it is not in every row, "Comments" holds the remarks of whoever keeps the table.
        plural = column_named(self.sheet.header, "comments")
        if not named and plural is not None and all(self.sheet.column(plural)):
            named = [plural]
        texts = list(filter(has_words, named))
        return sorted(texts, key=is_repeated) if texts[1:] else texts

    def _match_ids(self) -> None:
        candidates = self._free("id")
        is_alone = len(candidates) == 1 and "id" not in self
        has_comments = self.of_comments or any(
            names_a_comment(self.sheet.header[at]) for at in candidates
        )
        above = [
            at
            for at in candidates
            if names_a_post(self.sheet.header[at])
            and not (is_alone and "parent" in self)
            and (
                has_comments
                or self.repeats(at) > (0.5 if is_alone else 0)
                or (self.sheet.from_json and not is_alone and not all(self.sheet.column(at)))
            )
        ]
        if own := [at for at in candidates if at not in above]:
            self._take("id", min(own, key=self._faults_as_id) if own[1:] else own[0])
        # Some tables call one comment with its replies a thread.
        are_branches = has_comments and set(self.column("thread")) <= {"", *self.column("id")}
        if above and are_branches and "thread" not in self.settled:
            self.found.pop("thread", None)
        self._take("thread", *above[:1])

    def _faults_as_id(self, at: int) -> tuple[bool, bool, int]:
        """The best id is filled, tells rows apart, and is what parents and threads name."""
        ids = [bare_id(cell) for cell in self.sheet.column(at)]
        known = set(ids) - {""}
        hits = sum(
            (other := bare_id(cell)) in known and other != own
            for field in ("parent", "thread")
            for own, cell in zip(ids, self.column(field), strict=True)
        )
        return not known, self.repeats(at) > 0.5, -hits

    def _match_links(self) -> None:
        """A link is the post's own, that of the post above it, or one that it cites."""
        has_comments = any(names_a_comment(self.name(field)) for field in ("id", "text"))
        for at in sorted(self._free("url"), key=lambda at: not self.links_to_posts(at)):
            of_a_post = names_a_post(self.sheet.header[at])
            is_beside_own = "url" in self and self.links_to_posts(self.found["url"][0])
            if is_beside_own and not (of_a_post or self.links_to_posts(at)):
                self._take("links", at)
            elif not (of_a_post and has_comments) and self.repeats(at, only_tops=True) <= 0.5:
                self._take("url", at)
            elif "thread" in self:
                self._take("source_url", at)
            elif of_a_post or has_comments or self.links_to_posts(at):
                self._take("thread", at)

    def _match_source_text(self) -> None:
        """A table of comments often repeats the post's own words on every row."""
        has_comments = any(names_a_comment(self.name(field)) for field in ("id", "text"))
        if not has_comments and "thread" not in self:
            return
        threads = self.column("thread")
        for field, names in (("source_title", "title"), ("source_text", "text")):
            for at in self._free(names):
                pairs = {own for own in zip(threads, self.sheet.column(at), strict=True) if own[1]}
                is_constant = "thread" not in self or len(pairs) == len(dict(pairs))
                named = bare_name(self.sheet.header[at]).startswith(("post", "video", "submission"))
                has_words = any(not text.isdigit() for _, text in pairs)
                if (
                    has_words
                    and is_constant
                    and ((named and has_comments) or self.repeats(at) > 0.5)
                ):
                    self._take(field, at)
