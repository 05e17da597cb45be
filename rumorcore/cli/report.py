from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from rumorcore.cli import options
from rumorcore.cli.console import say
from rumorcore.cli.reading import Reading, options_of
from rumorcore.schema import Cascade, Case
from rumorcore.schema.errors import InputError

_NAMED_IDS = 10


def report(
    files: options.Files,
    out: Annotated[Path, Option(metavar="PAGE.html", help="The page to write.")],
    conclusion: Annotated[str, Option(help="Your own conclusion, which opens the page.")] = "",
    case_id: Annotated[
        str | None, Option("--id", help="Which case, where the file holds several.")
    ] = None,
    pseudonyms: Annotated[
        bool, Option("--pseudonyms", help="Replace account names, in mentions and links too.")
    ] = False,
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
    """Write one self-contained HTML page about a cascade, a claim or both."""
    if out.resolve() in (Path(file).resolve() for file in files):
        raise InputError(f"{out} is one of the files to read. Choose another name for --out.")
    reading = Reading(files, options_of(columns, encoding, date_order))
    case = _one_case([case for case in reading.cases if case_id in (None, case.id)], case_id)
    reading.summarise()

    from rumorcore.exports import graphml as graphs
    from rumorcore.exports import report as pages
    from rumorcore.predictor import Predictor

    predictor = Predictor(models, device=device, nli_model=nli_model)
    written = {out: pages.report(case, predictor, conclusion=conclusion, pseudonyms=pseudonyms)}
    if graphml and isinstance(case, Cascade):
        prediction = predictor.predict(case)
        for graph in graphs.GRAPHS:
            text = graphs.graphml(case, prediction, graph=graph, pseudonyms=pseudonyms)
            written[graphml / f"{graph}.graphml"] = text
    for path, text in written.items():
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, "utf-8")
        except OSError as error:
            raise InputError(f"{path} cannot be written: {error.strerror}.") from error
        say(f"Wrote {path}.")
    raise typer.Exit(1 if reading.failures else 0)


def _one_case(cases: list[Case], wanted: str | None) -> Case:
    """A cascade and a claim given together make one case."""
    if not cases:
        raise InputError(f"No case has the id '{wanted}'. `rumorcore convert` lists them.")
    match sorted(cases, key=lambda case: case.kind):
        case [only]:
            return only
        case [Cascade() as cascade, claim] if claim.kind == "claim":
            return cascade.with_claim(claim)
    ids = ", ".join(str(case.id) for case in cases[:_NAMED_IDS]) + ", …" * bool(cases[_NAMED_IDS:])
    raise InputError(f"There are {len(cases):,} cases. Choose one with --id: {ids}")
