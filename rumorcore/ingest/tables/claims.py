"""A table of claims, with one row for each piece of evidence."""

from collections.abc import Iterator

from rumorcore.core import Claim
from rumorcore.core.errors import InputError
from rumorcore.core.fields import DateOrder, is_blank
from rumorcore.ingest.report import Failure
from rumorcore.ingest.tables.ids import cell_id
from rumorcore.ingest.tables.mapping import ColumnMap
from rumorcore.ingest.validation import shaped_as
from rumorcore.ingest.values import Values


def read_claims(columns: ColumnMap, order: DateOrder | None) -> Iterator[Claim | Failure]:
    """Rows with the same claim go together. A row with none continues the one above."""
    passage = next((field for field in ("evidence", "text") if field in columns), None)
    if passage is None:
        raise columns.sheet.ask(
            "No column is named like evidence.", "Say which holds it", "evidence=NAME"
        )
    records = list(columns.rows())
    values = Values(order, (row.get("time") for _, row in records))
    ids = [row["id"] for _, row in records if row.get("id")]
    # Ids that never repeat may number the rows rather than the claims.
    ids_group = len(set(ids)) < len(ids) or len(ids) < len(records)
    grouped: dict[tuple[str, ...], list[tuple[int, dict[str, str]]]] = {}
    key: tuple[str, ...] = ("", "")
    key_of_id: dict[str, tuple[str, ...]] = {}
    for number, row in records:
        own_id = row.get("id", "") if ids_group else ""
        if row.get("claim"):
            key = (own_id, row["claim"])
            key_of_id.setdefault(own_id, key)
        elif own_id and own_id != key[0]:
            key = key_of_id.get(own_id, (own_id, ""))
        grouped.setdefault(key, []).append((number, row))

    for numbered in grouped.values():
        rows = [row for _, row in numbered]
        first = {field: cell for row in reversed(rows) for field, cell in row.items() if cell}
        label = next((row["label"] for row in rows if not is_blank(row.get("label"))), None)
        evidence = [
            {
                "text": row[passage],
                "publisher": row.get("publisher"),
                "url": row.get("url"),
                "title": row.get("title"),
                "date": values.day(row.get("time")),
            }
            for row in rows
            if row.get(passage)
        ]
        try:
            with shaped_as("a table of claims"):
                yield Claim.model_validate(
                    {
                        "claim": "",
                        **first,
                        "id": cell_id(first.get("id")),
                        "label": label,
                        "evidence": evidence,
                    }
                )
        except InputError as error:
            yield Failure(f"row {numbered[0][0]}", error)
