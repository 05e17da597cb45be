from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from rumorcore.cli import options
from rumorcore.cli.console import say
from rumorcore.cli.reading import Reading, options_of
from rumorcore.core import Cascade, Case, Review
from rumorcore.core.errors import OutputError
from rumorcore.core.outputs import check_output, write_file
from rumorcore.service.cases import one_case

_LISTED_NAMES = 30


def report(
    files: options.Files,
    out: Annotated[Path, Option(metavar="PAGE.html", help="The page to write.")],
    conclusion: Annotated[str, Option(help="Your conclusion, in place of the case's own.")] = "",
    case_id: Annotated[
        str | None, Option("--id", help="Which case, where the file holds several.")
    ] = None,
    pseudonyms: Annotated[
        bool, Option("--pseudonyms", help="Replace account names, in mentions and links too.")
    ] = False,
    mask: Annotated[
        list[str] | None,
        Option(metavar="WORDS", help="Give these words a pseudonym too; repeat for several."),
    ] = None,
    keep: Annotated[
        list[str] | None,
        Option(metavar="WORDS", help="Leave these words as they are, in running text."),
    ] = None,
    claim_review: Annotated[
        Path | None,
        Option(metavar="FILE.json", help="Also write a rated case as schema.org ClaimReview."),
    ] = None,
    graphml: Annotated[
        Path | None, Option(metavar="DIR", help="Also write a cascade's two graphs here.")
    ] = None,
    models: options.Models = None,
    nli_model: options.NliModel = None,
    device: options.Device = "auto",
    columns: options.Columns = None,
    encoding: options.Encoding = "utf-8",
    date_order: options.DateOrder = None,
) -> None:
    """Write one self-contained HTML page about a thread, a claim or both.

    Its first page is the review that the case holds: the rating, conclusion and quotations.

    Example: rumorcore report case.json --out report.html --claim-review markup.json
    """
    graph_files = {name: graphml / f"{name}.graphml" for name in ("posts", "users") if graphml}
    _check_outputs([out, *filter(None, [claim_review]), *graph_files.values()], files)
    reading = Reading(files, options_of(columns, encoding, date_order))
    case = one_case(given := list(reading.cases), case_id)
    reading.summarise()
    for note in [] if case in given else case.notes:
        say(note)
    if choices := dict.fromkeys(mask or (), True) | dict.fromkeys(keep or (), False):
        case, pseudonyms = _with_names(case, choices), True

    from rumorcore.exports import claim_review as markup
    from rumorcore.exports import graphml as graphs
    from rumorcore.exports import report as pages
    from rumorcore.verify.predictor import Predictor

    case, written = pages.with_conclusion(case, conclusion), {}
    if claim_review:  # first, since a case with no rating is refused
        written[claim_review] = markup.claim_review(case, pseudonyms=pseudonyms)
    predictor = Predictor(models, device=device, nli_model=nli_model)
    written[out] = pages.report(case, predictor, pseudonyms=pseudonyms)
    if graphml and isinstance(case, Cascade):
        prediction = predictor.predict(case)
        for graph in graphs.GRAPHS:
            text = graphs.graphml(case, prediction, graph=graph, pseudonyms=pseudonyms)
            written[graph_files[graph]] = text
    for path, text in written.items():
        write_file(path, text, files)
        say(f"Wrote {path}.")
    if claim_review and not (case.review and case.review.url):
        say("Search engines need the address of your published check: add `url` to the review.")
    if pseudonyms:
        _list_names(case)
    raise typer.Exit(1 if reading.failures else 0)


def _check_outputs(paths: list[Path], files: list[str]) -> None:
    for path in paths:
        check_output(path, files)
    if len({path.resolve() for path in paths}) < len(paths):
        raise OutputError("Two outputs have the same name. Give each a name of its own.")


def _with_names(case: Case, choices: dict[str, bool]) -> Case:
    review = case.review or Review()
    return case.replace(review=review.model_copy(update={"names": review.names | choices}))


def _list_names(case: Case) -> None:
    from rumorcore.exports.pseudonyms import names_in_text

    names = names_in_text(case)
    headings = {
        True: "Replaced in running text, in square brackets (--keep WORDS leaves one)",
        False: "Left as written, though they may name an account (--mask WORDS replaces one)",
    }
    for replaced, heading in headings.items():
        if listed := [name for name in names if name.replaced == replaced]:
            say(f"{heading}:")
            for name in listed[:_LISTED_NAMES]:
                say(f"  {name.written}: “{name.context}”")
            if rest := [name.written for name in listed[_LISTED_NAMES:]]:
                say(f"  Also: {', '.join(rest)}")
