"""A table of claims, with one row for each piece of evidence."""

from collections.abc import Iterator

from rumorcore.readers.report import Failure
from rumorcore.readers.tables.posts import cell_id
from rumorcore.readers.tables.sheet import Sheet
from rumorcore.readers.validation import shaped_as
from rumorcore.schema import Claim
from rumorcore.schema.errors import InputError


def read_claims(sheet: Sheet) -> Iterator[Claim | Failure]:
    """Rows with the same claim go together. A row with none continues the one above."""
    passage = next((field for field in ("evidence", "text") if field in sheet.columns), None)
    if passage is None:
        raise sheet.ask("No column is named like evidence. Name it: --column evidence=NAME.")
    records = list(sheet.records())
    ids = [row["id"] for _, row in records if row.get("id")]
    # Ids that never repeat may number the rows rather than the claims.
    ids_group = len(set(ids)) < len(ids) or len(ids) < len(records)
    grouped: dict[tuple[str, ...], list[tuple[int, dict[str, str]]]] = {}
    key: tuple[str, ...] = ("", "")
    for number, row in records:
        own_id = row.get("id", "") if ids_group else ""
        if row.get("claim"):
            key = (own_id, row["claim"])
        elif own_id and own_id != key[0]:
            key = next((other for other in grouped if other[0] == own_id), (own_id, ""))
        grouped.setdefault(key, []).append((number, row))

    for numbered in grouped.values():
        rows = [row for _, row in numbered]
        first = {field: cell for row in reversed(rows) for field, cell in row.items() if cell}
        evidence = [
            {"text": row[passage], "publisher": row.get("publisher"), "url": row.get("url")}
            for row in rows
            if row.get(passage)
        ]
        try:
            with shaped_as("a table of claims"):
                yield Claim.model_validate(
                    {"claim": "", **first, "id": cell_id(first.get("id")), "evidence": evidence}
                )
        except InputError as error:
            yield Failure(f"row {numbered[0][0]}", error)
