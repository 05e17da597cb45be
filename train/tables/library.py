"""The library's tables."""

from train.tables.markdown import result, table

_SPLITS = {
    "folds": "All, in five folds that share no check",
    "development": "The official development part, fitted on the training part",
}
_QUERIES = {
    "reworded": "The claim in other words",
    "negated": "Its negation",
    "renumbered": "With a changed number",
    "other": "Another claim on its subject",
    "translated": "Translated into Spanish, German, French, Portuguese or Italian",
    "translated_reworded": "Translated, in other words",
    "translated_negated": "Translated and negated",
    "distant": "Translated into Chinese, Arabic, Russian, Hindi, Turkish or Japanese",
    "distant_negated": "Translated into those, and negated",
    "reworded_in_translation": "In other words, with both in another language",
    "negated_in_translation": "Its negation, with both in another language",
}


def library_posts() -> str:
    header = [
        "Posts",
        "Count",
        "Reciprocal rank at 5",
        "Told that it was checked",
        "And shown the right check as the same claim",
        "Told so with its checks removed",
    ]
    shares = ("same_claim", "right_same_claim", "false_alarm")
    rows = (
        [_SPLITS[name], row["queries"], row["reciprocal_rank"], *(f"{row[k]:.1%}" for k in shares)]
        for name, row in result("library")["posts"].items()
    )
    return table(header, rows)


def library_wordings() -> str:
    header = ["Query", "Count", "Reciprocal rank at 5", "Check shown", "Called the same claim"]
    shares = ("right_related", "right_same_claim")
    rows = (
        [_QUERIES[name], row["queries"], row["reciprocal_rank"], *(f"{row[k]:.0%}" for k in shares)]
        for name, row in (
            result("library")["invented"] | result("translations")["invented"]
        ).items()
    )
    return table(header, rows)


def web_search() -> str:
    scores = result("web_search")["scores"]
    return (
        f"Of {scores['queries']} claims, {scores['right_by_search']:.0%} got the right verdict by "
        f"search, and {scores['right_by_own']:.0%} from their own passages.\n"
    )


TABLES = (library_posts, library_wordings, web_search)
