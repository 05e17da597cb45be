"""The claim models' tables."""

from train.tables.markdown import result, table, with_interval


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


TABLES = (claims,)
