"""Prepares a web page for the search for its article: no part too deep, and tables as sentences."""

from html import escape
from typing import Any

from rumorcore.core import limits
from rumorcore.ingest.articles.rows import row_lines

_DEEPEST = 120
_LONGEST_ATTRIBUTE = 10_000
_EMPTY = {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source"}
_LONGEST_CELL = 600
_WIDEST_SPAN = 50


class _ShallowPage:
    """A target for lxml's parser, which writes the page again without its deepest nesting.

    lxml stops building a tree at depth 256 and drops the rest of the page in silence. Old pages
    get there by leaving tags unclosed. Here the inner half is closed whenever it grows too deep.
    """

    def __init__(self) -> None:
        self.parts: list[str] = []
        self.written: list[tuple[int, str]] = []
        """The elements that are open in the copy, each with its depth in the original."""
        self.depth = 0
        self.code: str | None = None
        """The type of the script or style that is being parsed."""

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if len(self.written) >= _DEEPEST:
            while len(self.written) > _DEEPEST // 2:
                self.parts.append(f"</{self.written.pop()[1]}>")
        short = (item for item in attributes.items() if len(item[1]) < _LONGEST_ATTRIBUTE)
        self.parts += [f"<{tag}", *(f' {name}="{escape(value)}"' for name, value in short), ">"]
        self.depth += 1
        if tag not in _EMPTY:
            self.written.append((self.depth, tag))
        self.code = attributes.get("type", "") if tag in ("script", "style") else None

    def end(self, tag: str) -> None:
        if self.written and self.written[-1][0] == self.depth:
            self.parts.append(f"</{self.written.pop()[1]}>")
        self.depth -= 1
        self.code = None

    def data(self, text: str) -> None:
        if self.code is None:
            self.parts.append(escape(text, quote=False))
        elif "json" in self.code:  # it may state the date and the publisher
            self.parts.append(text)

    def close(self) -> str:
        return "".join(self.parts)


def shallow(markup: str) -> str:
    from lxml import etree

    parser = etree.HTMLParser(target=_ShallowPage(), huge_tree=True, encoding="utf-8")
    return etree.fromstring(markup.encode(errors="replace") or b" ", parser)


def plain_text(markup: str) -> str:
    """All the words of some HTML that has no article to pick out, such as an email's."""
    from lxml import html

    limits.PAGE_TAGS.check(markup.count("<") - markup.count("</"))
    tree = html.document_fromstring(shallow(" ".join(markup.split())) or "<html></html>")
    spell_out_tables(tree)
    for element in tree.xpath("//head | //script"):
        element.drop_tree()
    for element in tree.iter("br", "p", "div", "li", "tr", "blockquote", "h1", "h2", "h3", "h4"):
        element.tail = f"\n{element.tail or ''}"
    return "\n".join(line.strip() for line in tree.text_content().split("\n"))


def spell_out_tables(tree: Any) -> None:
    """Turns each table of data into a paragraph a row. One that lays out the page stays."""
    characters = 0
    for table in tree.xpath("//table[not(.//table or .//h1)]"):
        rows = [cells for row in table.iter("tr") if (cells := row.xpath("./th | ./td"))]
        texts = [_text(cell) for row in rows for cell in row]
        linked = sum(len(_text(link)) for link in table.iter("a"))
        has_headers = bool(table.xpath(".//th"))
        is_layout = max(map(len, texts), default=0) > _LONGEST_CELL and not has_headers
        if is_layout or max(map(len, rows), default=0) < 2 or linked > 0.8 * sum(map(len, texts)):
            continue
        lines = [_text(caption) for caption in table.iter("caption")]
        for line in row_lines(_grid(rows), _header_rows(rows) if has_headers else None):
            characters += len(line)
            limits.PASSAGE_CHARACTERS.check(characters // 2)  # some may be outside the article
            lines.append(line)
        for figure in table.iterancestors("figure"):  # trafilatura drops figures
            figure.tag = "div"
        table.clear(keep_tail=True)
        table.tag = "div"
        for line in lines:
            table.append(table.makeelement("p"))
            table[-1].text = line


def _text(element: Any) -> str:
    for inner in element.iterdescendants("br", "p", "li", "div"):
        inner.tail = f" {inner.tail or ''}"
    return " ".join("".join(element.itertext()).split())


def _header_rows(rows: list[list[Any]]) -> int:
    def is_header(cell: Any) -> bool:
        return cell.tag == "th" or not _text(cell) or bool(cell.xpath("ancestor::thead"))

    return next((at for at, row in enumerate(rows) if not all(map(is_header, row))), 1)


def _grid(rows: list[list[Any]]) -> list[list[str]]:
    def span(cell: Any, name: str) -> int:
        stated = cell.get(name, "").strip()[:4]
        return min(max(int(stated), 1), _WIDEST_SPAN) if stated.isdecimal() else 1

    grid: list[dict[int, str]] = [{} for _ in rows]
    places = 0
    for at, cells in enumerate(rows):
        column = 0
        for cell in cells:
            while column in grid[at]:
                column += 1
            covered = dict.fromkeys(range(column, column + span(cell, "colspan")), _text(cell))
            for row in grid[at : at + span(cell, "rowspan")]:
                row.update(covered)
                places += len(covered)
            limits.PASSAGE_CHARACTERS.check(places)
    return [[row.get(column, "") for column in range(max(row) + 1)] for row in grid]
