"""The claim models' tables."""

from train.tables.markdown import result, table

MEASURES = {
    "macro_f1": "Macro-F1",
    "accuracy": "Accuracy",
    "balanced_accuracy": "Balanced accuracy",
}


def _of(counts: dict[str, int], part: str = "right") -> str:
    return f"{counts[part]:,} of {counts['cases']:,}"


def claims() -> str:
    measured = result("claims")
    header = ["Evidence", "Claims", "Measure", "Chance", "Left out", "Held out", "GET"]
    header += ["Right when sure", "False read as true"]
    rows = (
        [
            scores["title"],
            f"{scores['cases']:,}",
            MEASURES[scores["measure"]],
            *(f"{scores[key]:.2f}" for key in ("chance", "left_out", "held_out", "get")),
            _of(scores["when_sure"]),
            "" if scores["false_read_as_true"] is None else f"{scores['false_read_as_true']:.0%}",
        ]
        for scores in measured["sets"].values()
    )
    sure, kept = measured["when_sure"], measured["kept_out"]
    searches, mismatched = (_of(own, "conclusive") for own in measured["undecidable"].values())
    return (
        f"{table(header, rows)}\n"
        f"- In all, {_of(sure)} conclusive trues and falses were right, and "
        f"{sure['decided'] / sure['decidable']:.0%} of decidable claims got one. The expected "
        f"calibration error is {measured['calibration_error']:.3f}.\n"
        f"- With a claim's decisive web passages taken away, {searches} verdicts were a conclusive "
        f"true or false. With another claim's evidence, {mismatched} were.\n"
        f"- On a model-written test set that took no part in training, {_of(kept['hard'])} hard "
        f"cases were right, and so were {_of(kept['pairs'])} pairs that differ in one detail.\n"
        "- Among right verdicts on fact-checks, the deciding sentence was one that people had "
        f"marked in {_of(measured['deciding_sentence']['politihop'])}.\n"
    )


def claims_headline() -> str:
    measured = result("claims")
    sets = measured["sets"]
    rows = (
        [
            sets[name]["title"],
            MEASURES[sets[name]["measure"]],
            *(f"{sets[name][key]:.2f}" for key in ("left_out", "chance")),
        ]
        for name in ("fact-checks", "headlines", "news-articles", "web-passages", "fa-articles")
    )
    return f"On claims, the reader is {measured['when_sure']['words']}.\n\n" + table(
        ["Claims, against", "Measure", "Set left out", "Chance"], rows
    )


TABLES = (claims, claims_headline)
