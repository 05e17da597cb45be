"""The thread models' tables."""

import json
from collections.abc import Callable
from statistics import mean
from typing import Any

from train.tables.markdown import ROOT, result, table, with_interval

QUESTIONS = {"veracity_f1": "True, false or unverified", "rumor_f1": "Rumor or not"}
_BASELINES = ("baseline", "baseline with stances")


def headline() -> str:
    measured = result("cascades")
    scores = measured["left_out"]
    rows = (
        [
            title,
            corpus,
            f"{scores['ensemble'][corpus][key]:.2f}",
            f"{max(scores[name][corpus][key] for name in _BASELINES):.2f}",
            f"{chance[key]:.2f}",
        ]
        for key, title in QUESTIONS.items()
        for corpus, chance in measured["chance"].items()
        if key in chance
    )
    return table(
        ["Threads (macro-F1)", "Corpus left out", "rumorcore", "Logistic regression", "Chance"],
        rows,
    )


def _threads(scores: dict[str, Any], cell: Callable[[dict[str, Any], str], Any]) -> str:
    pairs = [
        (key, corpus)
        for key in QUESTIONS
        for corpus, measured in scores["ensemble"].items()
        if key in measured
    ]
    chance = result("cascades")["chance"]
    rows = [
        [model, *(cell(by_corpus[corpus], key) for key, corpus in pairs)]
        for model, by_corpus in scores.items()
    ]
    return table(
        ["Model", *(f"{QUESTIONS[key]}, {corpus}" for key, corpus in pairs)],
        [*rows, ["chance", *(chance[corpus][key] for key, corpus in pairs)]],
    )


def left_out() -> str:
    measured = result("cascades")
    average = mean(scores["veracity_f1"] for scores in measured["left_out"]["ensemble"].values())
    named = ", ".join(f"{share:.1%} of {corpus}" for corpus, share in measured["named"].items())
    return (
        f"{_threads(measured['left_out'], with_interval)}\n"
        f"The ensemble's mean on true, false or unverified is {average:.3f}. The headline names a "
        f"label for {named}, and otherwise says that it cannot tell.\n"
    )


def unseen() -> str:
    return _threads(result("cascades")["unseen"], with_interval)


def seen() -> str:
    return _threads(result("cascades")["seen"], dict.__getitem__)


def calibration() -> str:
    rows = (
        [name, scores["cases"], scores["accuracy"], scores["calibration_error"]]
        for name, scores in result("cascades")["left_out"]["ensemble"].items()
    )
    header = ["Corpus left out", "Threads", "Accuracy of the label", "Expected calibration error"]
    return table(header, rows)


def thresholds() -> str:
    ensembles = json.loads((ROOT / "rumorcore" / "pretrained" / "ensemble.json").read_bytes())
    record, rows = ensembles["cascade"]["record"], []
    for label, bands in record["bands"].items():
        right, cases = (sum(band[key] for band in bands) for key in ("right", "cases"))
        surest = "{right:,} of {cases:,}, from {floor:.2f}".format(**bands[-1]) if bands else ""
        floor = record["thresholds"].get(label) or "never"
        rows.append(
            [label, f"{record['shares'][label]:.0%}", f"{right:,} of {cases:,}", surest, floor]
        )
    header = ["Label", "Share of threads", "Right in all", "Right when surest", "Conclusive from"]
    return table(header, rows)


def explanations() -> str:
    rows = (
        [name, f"{own['first']:.4f}", f"{own['random']:.4f}", f"{own['ratio']:.1f}"]
        for name, own in result("explanations")["rankings"].items()
    )
    return table(["Ranked by", "Without the first five", "Without five at random", "Ratio"], rows)


def mechanisms() -> str:
    rows = ([name, f"{shift:.4f}"] for name, shift in result("explanations")["mechanisms"].items())
    return table(["Change", "Probability moved"], rows)


TABLES = (headline, left_out, unseen, seen, calibration, thresholds, explanations, mechanisms)
