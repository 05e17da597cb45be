"""The thread models' tables."""

import json
from collections.abc import Callable
from typing import Any

from train.tables.markdown import ROOT, result, table, with_interval

CORPORA = ("pheme", "twitter-threads")
QUESTIONS = {"rumor_f1": "Rumor or not", "veracity_f1": "True, false or unverified"}


def headline() -> str:
    threads = result("cascades")["unseen"]
    rows = [
        [f"Threads on unseen events: {title.lower()} (macro-F1)", corpus]
        + [f"{threads[model][corpus][key]:.2f}" for model in ("ensemble", "baseline")]
        for key, title in QUESTIONS.items()
        for corpus in CORPORA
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
    rows = (
        [name, own["cases"], own["accuracy"], own["calibration_error"]]
        for name, own in scores.items()
    )
    return table(["Data", "Cases", "Accuracy of the label", "Expected calibration error"], rows)


def thresholds() -> str:
    ensembles = json.loads((ROOT / "rumorcore" / "pretrained" / "ensemble.json").read_bytes())
    rows = []
    for kind in ("cascade",):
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


def explanations() -> str:
    rows = (
        [name, f"{own['first']:.4f}", f"{own['random']:.4f}", f"{own['ratio']:.1f}"]
        for name, own in result("explanations")["rankings"].items()
    )
    return table(["Ranked by", "Without the first five", "Without five at random", "Ratio"], rows)


TABLES = (headline, unseen, seen, across, calibration, thresholds, stance, explanations)
