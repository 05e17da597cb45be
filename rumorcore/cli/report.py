from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from rumorcore.cli import options
from rumorcore.cli.console import say
from rumorcore.cli.reading import Reading, options_of
from rumorcore.core import Cascade, Case, Claim, Review
from rumorcore.core.errors import InputError, OutputError
from rumorcore.core.outputs import check_output, write_file

_NAMED_IDS = 10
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
    case = _one_case([case for case in reading.cases if case_id in (None, case.id)], case_id)
    reading.summarise()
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


def _one_case(cases: list[Case], wanted: str | None) -> Case:
    """A cascade and a claim given together make one case."""
    if not cases:
        raise InputError(f"No case has the id '{wanted}'. `rumorcore convert` lists them.")
    match sorted(cases, key=lambda case: case.kind):
        case [only]:
            return only
        case [Cascade() as cascade, Claim() as claim]:
            return _joined(cascade, claim)
    ids = ", ".join(str(case.id) for case in cases[:_NAMED_IDS])
    more = ", …" if len(cases) > _NAMED_IDS else ""
    raise InputError(f"There are {len(cases):,} cases. Choose one with --id: {ids}{more}")


def _joined(cascade: Cascade, claim: Claim) -> Cascade:
    """The claim's evidence replaces the thread's, so the work on passages is the claim's alone."""
    on_thread, on_claim = cascade.review or Review(), claim.review or Review()
    leading = on_claim if on_claim.rating or on_claim.conclusion else on_thread
    work = {
        "stances": on_thread.stances,
        "bearings": on_claim.bearings,
        "quotes": [*on_claim.quotes, *(quote for quote in on_thread.quotes if quote.post)],
        "claims": on_claim.claims,
        "names": on_thread.names | on_claim.names,
    }
    return cascade.with_claim(claim).replace(
        as_of=claim.as_of or cascade.as_of, review=leading.model_copy(update=work)
    )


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
