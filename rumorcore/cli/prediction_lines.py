"""A prediction as `predict` writes it, in each format."""

from collections.abc import Iterator

from rumorcore.core import Prediction
from rumorcore.core.text.terminal import escaped, printable
from rumorcore.exports.tables import columns_of, csv_line, row_of
from rumorcore.verify.batch.streams import Outcome
from rumorcore.verify.predictor import Predictor


class Lines:
    def __init__(self, style: str, predictor: Predictor) -> None:
        self._style = style
        self._columns = columns_of(predictor)
        self.header = _one_line(csv_line(self._columns)) if style == "csv" else ""

    def of(self, outcome: Outcome, prediction: Prediction) -> str:
        if self._style == "jsonl":
            return f"{escaped(prediction.to_json())}\n"
        row = row_of(outcome)
        if self._style == "csv":
            return _one_line(csv_line(map(row.get, self._columns)))
        title = " ".join(f"{row['id'] or row['kind']}: {row['text']}".split())
        return printable("\n".join([title[:160], *table_lines(prediction, "  "), "", ""]))


def _one_line(row: str) -> str:
    """A resumed run counts rows by their lines."""
    return printable(row.rstrip("\r\n")).replace("\n", " ") + "\n"


def table_lines(prediction: Prediction, indent: str) -> Iterator[str]:
    yield f"{indent}{prediction.headline}. {prediction.record}"
    rows = {"verdict": prediction.probabilities}
    rows |= {name: verdict.probabilities for name, verdict in prediction.models.items()}
    labels = list(dict.fromkeys(label for row in rows.values() for label in row))
    width = max(map(len, rows))
    yield "  ".join([indent + " " * width, *(label.rjust(5) for label in labels)])
    for name, row in rows.items():
        cells = ((f"{row[c]:.2f}" if c in row else "").rjust(max(len(c), 5)) for c in labels)
        yield "  ".join([indent + name.ljust(width), *cells]).rstrip()
    for passage in prediction.passages or ():
        bearing = "only reports" if passage.only_reports else passage.bearing
        yield f"{indent}Passage {passage.index + 1}, {bearing}: {passage.sentence}"
    for notice in prediction.warnings:
        yield f"{indent}Warning ({notice.code}): {notice.message}"
    if prediction.claim:
        yield f"{indent}The source post, checked against its evidence:"
        yield from table_lines(prediction.claim, indent * 2)
