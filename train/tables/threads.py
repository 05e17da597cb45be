"""The thread models' tables."""

from typing import Any

from train.tables.markdown import result, table, with_interval

QUESTIONS = {"veracity_f1": "True, false or unverified", "rumor_f1": "Rumor or not"}
_EXPERIMENTS = {"unseen": "Unseen events", "left_out": "Left out"}


def _asked(scores: dict[str, Any]) -> list[tuple[str, str]]:
    """Each question, with each corpus that measures it."""
    return [(key, name) for key in QUESTIONS for name, own in scores.items() if key in own]


def headline() -> str:
    measured = result("cascades")
    scores = measured["left_out"]
    by_column = (scores["ensemble"], scores["baseline"], measured["chance"])
    rows = (
        [QUESTIONS[key], corpus, *(f"{own[corpus][key]:.2f}" for own in by_column)]
        for key, corpus in _asked(scores["ensemble"])
    )
    return table(["Threads (macro-F1)", "Corpus left out", "rumorcore", "Baseline", "Chance"], rows)


def _threads(experiment: str) -> str:
    measured = result("cascades")
    ensemble, *_ = measured[experiment].values()
    others = dict(list(measured[experiment].items())[1:]) | {"chance": measured["chance"]}
    rows = (
        [
            *(QUESTIONS[key], corpus, with_interval(ensemble[corpus], key)),
            *(f"{own[corpus][key]:.2f}" for own in others.values()),
        ]
        for key, corpus in _asked(ensemble)
    )
    return table(["Question", "Corpus", "ensemble", *others], rows)


def left_out() -> str:
    return _threads("left_out")


def unseen() -> str:
    return _threads("unseen")


def calibration() -> str:
    measured, rows = result("cascades"), []
    for key, title in _EXPERIMENTS.items():
        for corpus, own in measured["named"][key].items():
            error = measured[key]["ensemble"].get(corpus, {}).get("calibration_error", "")
            right = f"{own['right'] / own['named']:.0%}" if own["named"] else ""
            named = f"{own['named'] / own['threads']:.0%}"
            rows.append([title, corpus, f"{own['threads']:,}", named, right, error])
    return table(["Scored on", "Corpus", "Threads", "Named", "Right", "Calibration error"], rows)


def explanations() -> str:
    rows = (
        [name, f"{own['first']:.3f}", f"{own['random']:.3f}", f"{own['ratio']:.1f}"]
        for name, own in result("explanations")["rankings"].items()
    )
    return table(["Ranked by", "Without the first five", "Without five at random", "Ratio"], rows)


def mechanisms() -> str:
    rows = ([name, shift] for name, shift in result("explanations")["mechanisms"].items())
    return table(["Change", "Probability moved"], rows)


TABLES = (headline, left_out, unseen, calibration, explanations, mechanisms)
