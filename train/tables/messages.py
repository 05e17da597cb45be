"""The tables of reading pictures, and of choosing a message's claims."""

from train.tables.markdown import result, table


def pictures() -> str:
    names = {"memes": "Memes", "light": "Light screenshots", "dark": "Dark screenshots"}
    keys = ("count", "words_read", "words_right", "copies_matched", "others_matched")
    header = ["", "Pictures", "Words read", "Words right", "Copies matched", "False matches"]
    found = result("pictures")
    return table(header, [[name, *map(found[own].get, keys)] for own, name in names.items()])


def messages() -> str:
    names = {
        "has_claim": "Real tweets: has a claim",
        "worth_checking": "Real tweets: worth checking",
        "written_english": "Model-written sentences, English",
        "written_other": "Model-written sentences, other languages",
    }
    keys = ("count", "claims_ticked", "others_unticked", "macro_f1", "rule_macro_f1")
    header = ["", "Items", "Claims ticked", "Others unticked", "Macro-F1", "Baseline's"]
    found = result("messages")
    return table(header, [[name, *map(found[own].get, keys)] for own, name in names.items()]) + (
        "\nIt is fitted on {written} model-written, model-labelled sentences and {real} real "
        "claims.\n".format(**found["fitted_on"])
    )


TABLES = (pictures, messages)
