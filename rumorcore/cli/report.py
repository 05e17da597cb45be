from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Option

from rumorcore.cli import masking, options
from rumorcore.cli.console import say
from rumorcore.cli.reading import Reading, options_of
from rumorcore.core import Cascade
from rumorcore.core.outputs import guard_outputs, write_file
from rumorcore.desk.edits import review_of, with_review
from rumorcore.service.cases import one_case

_GRAPHS: tuple[Literal["posts", "users"], ...] = ("posts", "users")


def report(
    files: options.Files,
    out: Annotated[Path, Option(metavar="PAGE.html", help="The page to write.")],
    conclusion: Annotated[str, Option(help="Your conclusion, in place of the case's own.")] = "",
    case_id: Annotated[
        str | None, Option("--id", help="Which case, where the file holds several.")
    ] = None,
    appendix: Annotated[
        bool, Option("--appendix", help="Add the models' reading, every post and the evidence.")
    ] = False,
    organisation: Annotated[str, Option(help="Who publishes the finding.")] = "",
    pseudonyms: masking.Switch = False,
    mask: masking.Mask = None,
    keep: masking.Keep = None,
    claim_review: Annotated[
        Path | None,
        Option(metavar="FILE.json", help="Also write a rated case as schema.org ClaimReview."),
    ] = None,
    graphml: Annotated[
        Path | None, Option(metavar="DIR", help="Also write a cascade's two graphs here.")
    ] = None,
    overwrite: options.Overwrite = False,
    models: options.Models = None,
    nli_model: options.NliModel = None,
    reader: options.Reader = None,
    reader_model: options.ReaderModel = None,
    device: options.Device = "auto",
    columns: options.Columns = None,
    encoding: options.Encoding = "utf-8",
    date_order: options.DateOrder = None,
) -> None:
    """Write one self-contained HTML page about a thread, a claim or both.

    A reviewed case gives its finding and sources. Any other gives the models' reading.

    Example: rumorcore report case.json --out report.html --claim-review markup.json
    """
    graph_files = {name: graphml / f"{name}.graphml" for name in _GRAPHS if graphml}
    inputs = [*files, *(models or ()), nli_model]
    guard_outputs([out, claim_review, *graph_files.values()], inputs, overwrite=overwrite)
    reading = Reading(files, options_of(columns, encoding, date_order))
    case = one_case(given := list(reading.cases), case_id)
    reading.summarise()
    for note in [] if case in given else case.notes:
        say(note)
    if (choices := masking.choices_of(pseudonyms, mask, keep)) is not None:
        case, pseudonyms = with_review(case, names=review_of(case).names | choices), True
    if organisation:
        case = with_review(case, organisation=organisation)

    from rumorcore.exports.claim_review import advice_on
    from rumorcore.exports.pseudonyms import Pseudonyms
    from rumorcore.service import exports
    from rumorcore.verify.predictor import Predictor

    case, written = exports.with_conclusion(case, conclusion), {}
    if claim_review:  # first, since a case with no rating is refused
        written[claim_review] = exports.claim_review(case, pseudonyms=pseudonyms)
    predictor = Predictor(
        models, device=device, nli_model=nli_model, reader=reader, reader_model=reader_model
    )
    written[out] = exports.report(case, predictor, pseudonyms=pseudonyms, appendix=appendix)
    if graphml and isinstance(case, Cascade):
        prediction = predictor.predict(case)
        for graph, path in graph_files.items():
            written[path] = exports.graphml(case, prediction, graph=graph, pseudonyms=pseudonyms)
    for path, text in written.items():
        write_file(path, text, overwrite=overwrite)
        say(f"Wrote {path}.")
    for advice in advice_on(case) if claim_review else ():
        say(advice)
    if pseudonyms:
        masking.list_details(Pseudonyms([case]).details)
    raise typer.Exit(1 if reading.failures else 0)
