"""Predictions as `predict` writes them, in each format."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from rumorcore.cli.console import progress, show
from rumorcore.cli.masking import list_details
from rumorcore.core import Prediction
from rumorcore.core.text.terminal import escaped, printable
from rumorcore.exports.files import csv_line
from rumorcore.exports.pseudonyms import Pseudonyms
from rumorcore.exports.tables import thread_row, verdict_columns
from rumorcore.service import datasets
from rumorcore.stories.story import THRESHOLD
from rumorcore.stories.threads import Thread
from rumorcore.verify.batch.streams import Outcome
from rumorcore.verify.predictor import Predictor


class Lines:
    """In JSON Lines and CSV a row is one line, by which a resumed run counts them."""

    def __init__(self, style: str, predictor: Predictor) -> None:
        self.style, self.predictor = style, predictor
        classes = [*predictor.labels_for("cascade"), *predictor.labels_for("claim")]
        self._columns = verdict_columns(classes, predictor.models)
        self.header = csv_line(self._columns) if style == "csv" else ""

    def of(self, thread: Thread, prediction: Prediction) -> str:
        if self.style == "jsonl":
            return f"{escaped(prediction.to_json())}\n"
        if self.style == "csv":
            return csv_line(map(thread_row(thread, prediction).get, self._columns))
        title = " ".join(f"{thread.case.id or thread.case.kind}: {thread.case.text}".split())
        return printable("\n".join([title[:160], *table_lines(prediction, "  "), "", ""]))


def whole_files(
    outcomes: Sequence[Outcome],
    lines: Lines,
    out: Path | None,
    tables: bool,
    choices: Mapping[str, bool] | None,
    settings: Mapping[str, Any],
) -> dict[Path, bytes]:
    """What to write of a finished run. With no `out`, it is shown."""
    cases, results = zip(*outcomes, strict=True)
    with progress("Grouping") as shown:
        stories = datasets.stories_of(cases, results, lines.predictor, shown) if tables else ()
    mask = None if choices is None else Pseudonyms(cases, choices)
    data = datasets.dataset(cases, results, stories, mask)
    if mask:
        list_details(mask.details)
    if out and tables:
        made = datasets.tables_in(data, lines.predictor, {**settings, "story threshold": THRESHOLD})
        return datasets.table_files(made, out, lines.style)
    rows = zip(data.threads, data.results, strict=True)
    predicted = (lines.of(thread, own) for thread, own in rows if isinstance(own, Prediction))
    text = lines.header + "".join(predicted)
    if not out:
        show(text, end="")
    return {out: text.encode()} if out else {}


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
    for wording, part in (prediction.parts or {}).items():
        yield f"{indent}“{wording}”: {part.headline}"
    for passage in prediction.passages or ():
        bearing = "only reports" if passage.only_reports else passage.bearing
        yield f"{indent}Passage {passage.index + 1}, {bearing}: {passage.sentence}"
        if passage.reasons:
            yield f"{indent * 2}The language model's reasons: {passage.reasons}"
    for notice in prediction.warnings:
        yield f"{indent}Warning ({notice.code}): {notice.message}"
    if prediction.claim:
        yield f"{indent}The source post, checked against its evidence:"
        yield from table_lines(prediction.claim, indent * 2)
