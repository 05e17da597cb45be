"""Writes each row of a table with its headers, so that a row can be read alone."""

from collections.abc import Iterator, Sequence

from rumorcore.ingest.articles.article import SENTENCE_END


def row_lines(rows: Sequence[Sequence[str]], header_rows: int | None = None) -> Iterator[str]:
    """One line a row, such as "Town: Millbrook; Cases: 12."

    Args:
        rows: The cells' texts. A merged cell is repeated in every place that it covers.
        header_rows: How many of the first rows are headers, if the file says so.
    """
    rows = [cells for row in rows if any(cells := [" ".join(cell.split()) for cell in row])]
    while len(rows) > 1 and _is_title(rows[0]) and not _is_title(rows[1]):
        yield next(filter(None, rows.pop(0)))
        header_rows = header_rows - 1 if header_rows and header_rows > 1 else None
    count = _header_rows(rows) if header_rows is None else min(header_rows, len(rows) - 1)
    headers = [
        " ".join(dict.fromkeys(row[at].rstrip(":") for row in rows[:count] if row[at : at + 1]))
        for at in range(max(map(len, rows), default=0))
    ]
    for row in rows[count:]:
        if len(row) > 2 and len(set(row)) == 1:  # one cell across the table heads a section
            line = row[0]
        elif not count and len(row) == 2 and all(row):
            line = f"{row[0].rstrip(':')}: {row[1]}"
        else:
            named = ((name.strip(), cell) for name, cell in zip(headers, row, strict=False) if cell)
            line = "; ".join(f"{name}: {cell}" if name else cell for name, cell in named)
        yield line if SENTENCE_END.search(line) else f"{line}."


def _is_title(row: list[str]) -> bool:
    """Whether it is one cell across the table, or one in the corner with nothing beside it."""
    return len(row) > 1 and bool(row[0]) and len(set(filter(None, row))) == 1


def _header_rows(rows: list[list[str]]) -> int:
    """Two columns are names and their values, unless words stand above a column of numbers."""
    if len(rows) < 2:
        return 0
    if len(rows[0]) != 2:
        return int(len(rows[0]) > 2)
    first, *rest = (any(map(str.isdigit, row[-1])) for row in rows)
    return int(not first and all(rest))
