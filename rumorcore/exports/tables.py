"""Predictions as the rows of a table."""

import csv
import io
from collections.abc import Iterable
from typing import Any

from rumorcore.ingest import Failure
from rumorcore.verify.batch.streams import Outcome
from rumorcore.verify.predictor import Predictor

_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def columns_of(predictor: Predictor) -> list[str]:
    labels = dict.fromkeys([*predictor.labels_for("cascade"), *predictor.labels_for("claim")])
    return [
        *("id", "kind", "label", "confidence", "conclusive"),
        *(f"p({label})" for label in labels),
        *(f"label({name})" for name in predictor.models),
        *("claim_label", "warnings", "given_label", "event", "url", "text"),
    ]


def row_of(outcome: Outcome) -> dict[str, Any]:
    case, result = outcome
    row: dict[str, Any] = {}
    if case is not None:
        row = {"id": case.id, "kind": case.kind, "given_label": case.label, "event": case.event}
        row["text"] = case.text
        row["url"] = case.source.url if case.kind == "cascade" else None
    if isinstance(result, Failure):
        return {"id": result.place, **row, "error": str(result.error)}
    return {
        **row,
        "label": result.label,
        "confidence": round(result.confidence, 4),
        "conclusive": result.conclusive,
        **{f"p({label})": round(p, 4) for label, p in result.probabilities.items()},
        **{f"label({name})": verdict.label for name, verdict in result.models.items()},
        "claim_label": result.claim.label if result.claim else None,
        "warnings": " ".join(notice.code for notice in result.warnings),
    }


def spreadsheet_text(cell: Any) -> Any:
    """Text on one line, with an apostrophe before whatever a spreadsheet would run."""
    if not isinstance(cell, str):
        return cell
    text = " ".join(cell.split())
    return f"'{text}" if text.startswith(_FORMULA_STARTS) else text


def csv_line(cells: Iterable[Any]) -> str:
    line = io.StringIO()
    # All text is quoted, so that a spreadsheet that splits at semicolons finds no formula either.
    writer = csv.writer(line, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(map(spreadsheet_text, cells))
    return line.getvalue()
