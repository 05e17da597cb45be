"""Writes the JSON Schema, and the measured figures between the manual's `table` markers."""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from statistics import mean, stdev
from typing import Any

from rumorcore.readers.native import json_schema

ROOT = Path(__file__).parents[1]
_MARKED = re.compile(r"(<!-- table: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)
CORPORA = ("pheme", "twitter-threads")
QUESTIONS = {"rumor_f1": "Rumor or not", "veracity_f1": "True, false or unverified"}
PUBLISHED = {
    ("twitter15", "rvnn-bu"): 0.708,
    ("twitter16", "rvnn-bu"): 0.718,
    ("twitter15", "rvnn-td"): 0.723,
    ("twitter16", "rvnn-td"): 0.737,
    ("twitter15", "ebgcn"): 0.892,
    ("twitter16", "ebgcn"): 0.915,
}


def result(name: str) -> dict[str, Any]:
    return json.loads((ROOT / "train" / "results" / f"{name}.json").read_bytes())


def table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    def line(cells: Iterable[Any]) -> str:
        written = (f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in cells)
        return f"| {' | '.join(written)} |\n"

    return "".join([line(header), f"|{'---|' * len(header)}\n", *map(line, rows)])


def with_interval(scores: dict[str, Any], key: str) -> str:
    return "{:.3f} ({:.2f} to {:.2f})".format(scores[key], *scores[f"{key}_interval"])


def with_spread(values: Sequence[float]) -> str:
    return f"{mean(values):.3f} ± {stdev(values):.3f}"


def headline() -> str:
    threads, claims = result("cascades")["unseen"], result("claims")["scores"]
    rows = [
        [f"Threads on unseen events: {title.lower()} (macro-F1)", corpus]
        + [f"{threads[model][corpus][key]:.2f}" for model in ("ensemble", "baseline")]
        for key, title in QUESTIONS.items()
        for corpus in CORPORA
    ]
    rows += [
        ["Claims: true or false (accuracy)", name, f"{own['combined']['true_or_false']:.2f}", ""]
        for name, own in claims.items()
    ]
    return table(["Question", "Data", "rumorcore", "Logistic regression"], rows)


def _threads(part: str, cell: Callable[[dict[str, Any], str], Any]) -> str:
    pairs = [(key, corpus) for key in QUESTIONS for corpus in CORPORA]
    return table(
        ["Model", *(f"{QUESTIONS[key]}, {corpus}" for key, corpus in pairs)],
        (
            [model, *(cell(own[corpus], key) for key, corpus in pairs)]
            for model, own in result("cascades")[part].items()
        ),
    )


def unseen() -> str:
    return _threads("unseen", with_interval)


def seen() -> str:
    return _threads("seen", dict.__getitem__)


def across() -> str:
    return _threads("across", dict.__getitem__)


def calibration() -> str:
    scores = result("cascades")["unseen"]["ensemble"]
    scores |= {name: own["combined"] for name, own in result("claims")["scores"].items()}
    rows = (
        [name, own["cases"], own["accuracy"], own["calibration_error"]]
        for name, own in scores.items()
    )
    return table(["Data", "Cases", "Accuracy of the label", "Expected calibration error"], rows)


def thresholds() -> str:
    ensembles = json.loads((ROOT / "rumorcore" / "pretrained" / "ensemble.json").read_bytes())
    rows = []
    for kind in ("cascade", "claim"):
        record = ensembles[kind]["record"]
        for label, bands in record["bands"].items():
            floor = record["thresholds"].get(label)
            above = [band for band in bands if band["floor"] >= (floor or 0)]
            right, cases = (sum(band[key] for band in above) for key in ("right", "cases"))
            rows.append([kind, label, floor or "never", f"{right:,} of {cases:,}"])
    return table(["Case", "Label", "Conclusive from", "Right from there (or in all)"], rows)


def stance() -> str:
    scores = result("stance")["scores"]
    rows = [[name, f1, scores["precision"][name]] for name, f1 in scores["f1"].items()]
    return table(
        ["Stance", "F1", "Precision"], [*rows, ["Macro", with_interval(scores, "macro_f1"), ""]]
    )


def claims() -> str:
    measured = result("claims")
    rows = (
        [
            name,
            model,
            own["true_or_false"],
            with_interval(own, "macro_f1") if name == "climate-fever" else "",
        ]
        for name, models in measured["scores"].items()
        for model, own in models.items()
    )
    other, get = measured["mismatched"], measured["get"]
    on_own_data = (
        f"{own['macro_f1']:.3f} on {name} (baseline {get['baseline'][name]['macro_f1']:.3f})"
        for name, own in get["scores"].items()
    )
    return (
        table(["Claims", "Model", "Accuracy, true against false", "Macro-F1, three classes"], rows)
        + f"\nOf {other['cases']} claims given another claim's evidence, {other['conclusive']:.1%} "
        f"got a conclusive true or false.\nThe default GET's macro-F1 on the first official fold "
        f"is {' and '.join(on_own_data)}.\n"
    )


def explanations() -> str:
    rows = (
        [name, f"{own['first']:.4f}", f"{own['random']:.4f}", f"{own['ratio']:.1f}"]
        for name, own in result("explanations")["rankings"].items()
    )
    return table(["Ranked by", "Without the first five", "Without five at random", "Ratio"], rows)


def papers() -> str:
    rows = (
        [
            *(f"`{name}`", study["folds"], model),
            *(with_spread(own["by_fold"][key]) for key in ("accuracy", "macro_f1")),
            own.get("rumor_auc", "") if model == "psin" else "",
            own["best_test_epoch"] if model == "ebgcn" else "",
            PUBLISHED.get((name, model), ""),
        ]
        for name, study in result("papers")["studies"].items()
        for model, own in study["models"].items()
    )
    measures = [
        "Accuracy",
        "Macro-F1",
        "AUC, rumor or not",
        "Best test epoch",
        "Published accuracy",
    ]
    return table(["Study", "Folds", "Model", *measures], rows)


def ablations() -> str:
    rows = []
    for title, own in result("papers")["ablations"].items():
        changes = [less - whole for whole, less in zip(own["whole"], own["without"], strict=True)]
        finding = (
            "no difference"
            if abs(mean(changes)) <= stdev(changes)
            else "worse without"
            if mean(changes) < 0
            else "better without"
        )
        rows.append(
            [
                title,
                f"`{own['study']}`",
                with_spread(own["whole"]),
                with_spread(own["without"]),
                with_spread(changes),
                finding,
            ]
        )
    return table(["Ablation", "Study", "Whole", "Without", "Change by fold", "Finding"], rows)


def _early(unit: str, names: Sequence[str]) -> str:
    studies = result("papers")["studies"]
    curves = {(n, m): own["early"][unit] for n in names for m, own in studies[n]["models"].items()}
    header = ["Study", "Model", *(f"{amount} {unit}" for amount in next(iter(curves.values())))]
    return table(header, ([f"`{n}`", m, *own.values()] for (n, m), own in curves.items()))


def early() -> str:
    by_time = _early("minutes", ("pheme", "pheme-event", "pheme-tfidf"))
    return f"{_early('posts', ('twitter15', 'twitter16'))}\n{by_time}"


def speed() -> str:
    runs = json.loads((ROOT / "benchmarks" / "results.json").read_bytes()).values()
    met = {True: "yes", False: "**no**", None: ""}
    rows = (
        [row["work"], row["baseline"], row["result"], row["target"], met[row["met"]]]
        for run in runs
        for row in run["rows"]
    )
    machines = "; ".join(dict.fromkeys(run["machine"] for run in runs))
    return f"Measured on {machines}.\n\n" + table(
        ["Work", "Against", "Result", "Target", "Met"], rows
    )


TABLES = {
    own.__name__: own
    for own in (
        headline,
        unseen,
        seen,
        across,
        calibration,
        thresholds,
        stance,
        claims,
        explanations,
        papers,
        ablations,
        early,
        speed,
    )
}


def pages() -> dict[Path, str]:
    """Each page as it should be."""
    return {
        path: _MARKED.sub(lambda m: f"{m[1]}{TABLES[m[2]]()}{m[3]}", path.read_text("utf-8"))
        for path in (ROOT / "README.md", *(ROOT / "docs").glob("*.md"))
    }


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, "utf-8")
    (ROOT / "docs" / "schema.json").write_text(json.dumps(json_schema(), indent=1) + "\n", "utf-8")
