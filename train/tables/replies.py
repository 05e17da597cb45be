"""The stance reader's and the dispute's tables."""

from typing import Any

from train.tables.markdown import result, table, with_interval

_SETS = {
    "rumoureval": "RumourEval, crowd-labelled",
    "model-labelled": "Real, model-labelled",
    "german": "Real in German, crowd-labelled",
    "model-written": "Model-written in English",
    "model-written-other-languages": "Model-written in other languages",
}


def stance() -> str:
    measured = result("stance")
    rows = (
        [
            *(_SETS[name], f"{scores['cases']:,}", with_interval(scores, "macro_f1")),
            *(f"{value:.2f}" for value in (*scores["f1"].values(), scores["precision"]["deny"])),
            measured["quick_pass"][name]["macro_f1"],
        ]
        for name, scores in measured["scores"].items()
    )
    stances = (f"F1, {name}" for name in measured["scores"]["rumoureval"]["f1"])
    return table(
        ["Replies", "Count", "Macro-F1", *stances, "Precision, deny", "Quick pass alone"], rows
    )


def _rule(rule: dict[str, Any]) -> str:
    return f"{rule['fewest_deniers']} accounts, and {rule['least_share']:.0%} of those that replied"


def dispute() -> str:
    measured = result("dispute")
    rows = (
        [
            *(corpus, f"{found['disputed']:,} of {found['threads']:,}"),
            *(f"{found[f'{x}_share']:.0%} ({found[f'{x}_in_all']:.0%})" for x in ("false", "true")),
            f"{found['false_caught']:.0%}",
        ]
        for corpus, found in measured["left_out"].items()
    )
    header = [
        "Corpus left out",
        "Disputed",
        "Of those, false",
        "Of those, true",
        "False ones caught",
    ]
    return f"The rule is at least {_rule(measured['rule'])}.\n\n{table(header, rows)}"


def dispute_chosen_elsewhere() -> str:
    rows = (
        [corpus, _rule(found), f"{found['true_share']:.0%}", f"{found['false_caught']:.0%}"]
        for corpus, found in result("dispute")["chosen_on_the_others"].items()
    )
    return table(["Corpus", "The other two choose", "Disputed and true", "False ones caught"], rows)


TABLES = (stance, dispute, dispute_chosen_elsewhere)
