"""The claim models' tables."""

import json

from train.tables.markdown import ROOT, result, table

MEASURES = {
    "macro_f1": "Macro-F1",
    "accuracy": "Accuracy",
    "balanced_accuracy": "Balanced accuracy",
}


def claims() -> str:
    header = ["Evidence", "Claims", "Measure", "Chance", "Held out", "Set left out", "GET"]
    rows = (
        [
            scores["title"],
            f"{scores['cases']:,}",
            MEASURES[scores["measure"]],
            *(f"{scores[key]:.2f}" for key in ("chance", "held_out", "left_out", "get")),
        ]
        for scores in result("claims")["sets"].values()
    )
    return table(header, rows)


def claims_headline() -> str:
    sets = result("claims")["sets"]
    rows = (
        [
            sets[name]["title"],
            MEASURES[sets[name]["measure"]],
            *(f"{sets[name][key]:.2f}" for key in ("left_out", "held_out", "chance")),
        ]
        for name in ("fact-checks", "headlines", "news-articles", "web-passages", "fool-me-twice")
    )
    return table(
        ["Claims, against", "Measure", "Set left out", "Other claims of the set", "Chance"], rows
    )


def conclusive_claims() -> str:
    measured = result("claims")
    header = [
        "Evidence",
        "Conclusive true or false",
        "Right",
        "Of decidable claims",
        "False read as true",
    ]
    rows = (
        [
            scores["title"],
            conclusive["cases"],
            f"{conclusive['right'] / conclusive['cases']:.0%}" if conclusive["cases"] else "",
            f"{conclusive['share_of_decidable']:.0%}",
            "" if scores["false_read_as_true"] is None else f"{scores['false_read_as_true']:.0%}",
        ]
        for scores in measured["sets"].values()
        for conclusive in [scores["conclusive"]]
    )
    searches, mismatched = (
        f"{counts['conclusive']} of {counts['cases']}"
        for counts in measured["undecidable"].values()
    )
    real, written = (
        f"{counts['right']} of {counts['cases']}"
        for counts in measured["deciding_sentence"].values()
    )
    return (
        f"{table(header, rows)}\n"
        f"- With a claim's decisive web passages taken away, {searches} verdicts were a conclusive "
        f"true or false. With another claim's evidence, {mismatched} were.\n"
        f"- Among right verdicts, the deciding sentence was a marked one in {real} cited pages, "
        f"and in {written} model-written passages.\n"
        f"- On the real sets, the expected calibration error is "
        f"{measured['calibration_error']:.3f}.\n"
    )


def get_alone() -> str:
    config = json.loads((ROOT / "rumorcore" / "pretrained" / "get" / "config.json").read_bytes())
    on_its_data = (
        f"{scores['macro_f1']:.3f} on {name} "
        f"(baseline {config['baseline_scores'][name]['macro_f1']:.3f})"
        for name, scores in config["scores"].items()
    )
    joined = result("claims")["get_in_the_verdict"]
    return (
        f"The default GET's macro-F1 on the first official fold is {' and '.join(on_its_data)}. "
        f"On the real sets above, true against false, the reader's accuracy is "
        f"{joined['without']:.3f} alone and {joined['with']:.3f} with GET's answer added.\n"
    )


TABLES = (claims, claims_headline, conclusive_claims, get_alone)
