"""The tables that reproduce the papers."""

from collections.abc import Sequence
from statistics import mean, stdev

from train.tables.markdown import result, table, with_spread

PUBLISHED = {
    ("twitter15", "rvnn-bu"): 0.708,
    ("twitter16", "rvnn-bu"): 0.718,
    ("twitter15", "rvnn-td"): 0.723,
    ("twitter16", "rvnn-td"): 0.737,
    ("twitter15", "ebgcn"): 0.892,
    ("twitter16", "ebgcn"): 0.915,
    ("twitter15-tfidf", "ebgcn"): 0.892,
    ("twitter16-tfidf", "ebgcn"): 0.915,
}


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


TABLES = (papers, ablations, early)
