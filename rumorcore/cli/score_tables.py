"""Scores as plain text tables."""

from collections.abc import Mapping, Sequence
from statistics import mean
from typing import Any

from rumorcore.core.text.terminal import printable
from rumorcore.models.checkpoints.card import MEASURES

Scores = Mapping[str, Mapping[str, Any]]
"""By model."""


def _aligned(rows: Sequence[Sequence[Any]]) -> str:
    widths = [max(len(str(cell)) for cell in column) for column in zip(*rows, strict=True)]
    lines = (
        "  ".join([str(name).ljust(widths[0]), *map(str.rjust, map(str, cells), widths[1:])])
        for name, *cells in rows
    )
    return printable("\n".join(lines))


def score_table(models: Scores, labels: Sequence[str]) -> str:
    def cells(scores: Mapping[str, Any]) -> dict[str, str]:
        shown = {title: f"{scores[key]:.3f}" for key, title in MEASURES.items() if key in scores}
        shown["Macro-F1, 95% interval"] = "{:.2f} to {:.2f}".format(*scores["macro_f1_interval"])
        for key, values in scores.get("by_fold", {}).items():
            shown[f"{MEASURES[key]}, mean of folds"] = f"{mean(values):.3f}"
        return shown | {f"F1, {c}": f"{scores['f1'][c]:.3f}" for c in labels if c in scores["f1"]}

    columns = [cells(scores) for scores in models.values()]
    titles = dict.fromkeys(title for column in columns for title in column)
    return _aligned(
        [["", *models], *([t, *(column.get(t, "") for column in columns)] for t in titles)]
    )


def evaluation_text(summary: Mapping[str, Any]) -> str:
    labels, models = summary["labels"], summary["models"]
    parts = [printable(summary["method"]), score_table(models, labels)]
    for corpus in next(iter(models.values())).get("by_corpus", ()):
        on_corpus = {name: scores["by_corpus"][corpus] for name, scores in models.items()}
        parts.append(f"On {printable(corpus)}:\n{score_table(on_corpus, labels)}")
    for name, scores in models.items():
        rows = [[label, *row] for label, row in zip(labels, scores["confusion"], strict=True)]
        title = f"Confusion matrix of {name} (rows are the true classes):"
        parts.append(f"{title}\n{_aligned([['', *labels], *rows])}")
    if summary["paired"]:
        rows = [
            [
                f"{pair['first']} less {pair['second']}",
                f"{pair['difference']:+.3f}",
                "{:+.3f} to {:+.3f}".format(*pair["interval"]),
            ]
            for pair in summary["paired"]
        ]
        parts.append(f"Differences in macro-F1, with paired 95% intervals:\n{_aligned(rows)}")
    return "\n\n".join(parts)
