"""The stance reader's and the dispute's tables."""

from train.tables.markdown import result, table, with_interval


def stance() -> str:
    measured = result("stance")
    rows = (
        [
            *(measured["titles"][name], f"{scores['cases']:,}", with_interval(scores, "macro_f1")),
            *(f"{scores[key]['deny']:.2f}" for key in ("f1", "precision")),
            f"{measured['quick_pass'][name]['macro_f1']:.2f}",
        ]
        for name, scores in measured["scores"].items()
    )
    return table(
        ["Replies", "Count", "Macro-F1", "F1, deny", "Precision, deny", "Quick pass alone"], rows
    )


def dispute() -> str:
    measured = result("dispute")
    rule, kept_out = measured["rule"], measured["kept_out"]
    rows = (
        [
            *(corpus, f"{found['disputed']:,} of {found['threads']:,}"),
            *(f"{found[f'{x}_share']:.0%} ({found[f'{x}_in_all']:.0%})" for x in ("false", "true")),
            f"{found['false_caught']:.0%}",
        ]
        for corpus, found in measured["left_out"].items()
    )
    header = ["Corpus left out", "Disputed", "Of those, false", "Of those, true", "False caught"]
    return (
        f"{table(header, rows)}\n"
        f"The rule that ships needs {rule['fewest_deniers']} accounts, whose weights add up to "
        f"{rule['least_weight']:g}, plus {rule['least_share']:g} for each account that replied. Of "
        f"{kept_out['threads']} model-written English threads that were kept out, it disputes "
        f"{kept_out['debunked_caught']:.0%} of those whose replies debunk the source, and "
        f"{kept_out['other_caught']:.0%} of the others.\n"
    )


TABLES = (stance, dispute)
