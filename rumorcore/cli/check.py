from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from rumorcore.cli import options
from rumorcore.cli.console import progress, say, show
from rumorcore.core import Claim, Evidence, Prediction, limits
from rumorcore.core.errors import InputError, RumorcoreError
from rumorcore.core.settings import load_settings
from rumorcore.core.text.terminal import printable
from rumorcore.ingest.links import is_link, read_page
from rumorcore.ingest.media import read_evidence
from rumorcore.service import cases
from rumorcore.service.evidence import describe_found, find_for, has_local_work, search_in_files


def check(
    claim: Annotated[str, Argument(metavar="CLAIM", help="The statement, or a whole post.")],
    evidence: Annotated[
        list[str] | None,
        Option(metavar="FILE|LINK", help="An article, table, picture, recording or email; repeat."),
    ] = None,
    find: Annotated[
        bool,
        Option(
            "--find",
            help="Search the library, and send the claim to Wikipedia and any web search.",
        ),
    ] = False,
    library: options.LibraryPath = None,
    as_of: Annotated[
        str | None, Option(metavar="DATE", help="Judge the claim at this date. Default: today.")
    ] = None,
    speaker: Annotated[str | None, Option(help="Who made the claim.")] = None,
    split: Annotated[
        bool, Option("--split", help="Refuse a post with no checkable sentence.")
    ] = False,
    parts: Annotated[
        list[str] | None,
        Option("--part", metavar="CLAIM", help="Split the post in your own words; repeat."),
    ] = None,
    save: Annotated[
        Path | None, Option(metavar="CASE.json", help="Keep the case, to open in the app.")
    ] = None,
    overwrite: options.Overwrite = False,
    style: Annotated[Literal["table", "jsonl"], Option("--format")] = "table",
    models: options.Models = None,
    nli_model: options.NliModel = None,
    reader: options.Reader = None,
    reader_model: options.ReaderModel = None,
    device: options.Device = "auto",
    encoding: options.Encoding = "utf-8",
) -> None:
    """Check a claim against articles. A post that makes several gets a verdict on each.

    Example: rumorcore check "The bridge has collapsed." --evidence story.html --evidence note.pdf
    """
    sources = evidence or []
    limits.PASSAGES.check(len(sources))
    case = cases.new_claim(claim, speaker=speaker, as_of=as_of, parts=parts or (), split=split)
    if save:
        cases.guard_case_file(save, case, [*sources, library], overwrite)
    settings = load_settings(library=library)
    if not (sources or find or has_local_work(search_in_files(case, settings))):
        raise InputError("The claim has no evidence. Give an --evidence FILE or LINK, or --find.")

    for own in [] if parts else cases.claims_of(case):
        say(f"{'Claim' if own.enabled else 'Not checked (--part adds it)'}: {own.text}")

    passages, failures = _passages(sources, encoding)
    if sources and not passages and not find:
        raise typer.Exit(2)
    case = case.replace(evidence=passages)

    from rumorcore.verify.predictor import Predictor

    predictor = Predictor(
        models, device=device, nli_model=nli_model, reader=reader, reader_model=reader_model
    )
    if find or not sources:
        with progress("Encoding the library") as shown:
            findings = find_for(case, settings, predictor, find, shown)
        say("\n".join(describe_found(findings)))
        case = case.replace(evidence=findings.case.evidence, offered=findings.case.offered)
    if save:
        cases.save_case_file(save, case, sources, overwrite)
        say(f"Wrote {save}.")
    if not any(piece.in_use for piece in case.evidence):
        raise InputError(
            "Nothing was found that a verdict can rest on, which says nothing about whether the "
            "claim is true. Give an --evidence FILE or LINK" + ("." if find else ", or --find.")
        )

    for checked in cases.claims_to_check(case):
        with progress("Reading") as shown:
            prediction = predictor.predict(checked, shown, split=False)
        show(prediction.to_json() if style == "jsonl" else _table(checked, prediction))
    raise typer.Exit(1 if failures else 0)


def _passages(sources: list[str], encoding: str) -> tuple[list[Evidence], int]:
    """Says what was taken from each source. What cannot be read is named, left out and counted."""
    passages, failures = [], 0
    found: list[Evidence | RumorcoreError]
    for source in sources:
        try:
            with progress(f"Reading {source}") as shown:
                if is_link(source) and not Path(source).exists():
                    found = [read_page(source, load_settings())]
                else:
                    found = read_evidence(Path(source), encoding, shown)
        except RumorcoreError as error:
            found = [error]
        for own in found:
            if isinstance(own, Evidence):
                passages.append(own)
                say(f"Passage {len(passages)}: {source}: {_about(own)}.")
            else:
                failures += 1
                say(f"Error: {own}")
    return passages, failures


def _about(piece: Evidence) -> str:
    about = [piece.title and f"“{piece.title}”", piece.publisher, piece.date or "undated"]
    return ", ".join(filter(None, about))


def _table(claim: Claim, prediction: Prediction) -> str:
    from rumorcore.cli.prediction_lines import table_lines

    return printable("\n".join([" ".join(claim.claim.split()), *table_lines(prediction, "  "), ""]))
