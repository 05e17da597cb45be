import sys
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from pydantic import ValidationError
from typer import Argument, Option

from rumorcore.cli import options
from rumorcore.cli.console import progress, say
from rumorcore.core import Claim, Evidence, Prediction, Review, limits
from rumorcore.core.errors import InputError, OutputError, RumorcoreError
from rumorcore.core.fields import to_day
from rumorcore.core.outputs import check_output, write_file
from rumorcore.core.review import SeparateClaim
from rumorcore.core.text.claims import offered_claims
from rumorcore.core.text.terminal import escaped, printable
from rumorcore.evidence.origins import origin_of
from rumorcore.ingest.articles import read_article
from rumorcore.ingest.links import is_link, read_page

if TYPE_CHECKING:
    from rumorcore.verify.predictor import Predictor


def check(
    claim: Annotated[str, Argument(metavar="CLAIM", help="The statement, or a whole post.")],
    evidence: Annotated[
        list[str] | None,
        Option(metavar="FILE|LINK", help="A page, PDF, Word or text file; repeat for several."),
    ] = None,
    find: Annotated[
        bool,
        Option(
            "--find",
            help="Search the library too, and send the claim to Wikipedia and, with a key, Google.",
        ),
    ] = False,
    library: options.LibraryPath = None,
    as_of: Annotated[
        str | None, Option(metavar="DATE", help="Judge the claim at this date. Default: today.")
    ] = None,
    speaker: Annotated[str | None, Option(help="Who made the claim.")] = None,
    split: Annotated[
        bool, Option("--split", help="Check each statement of the post as a claim of its own.")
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
    device: options.Device = "auto",
    encoding: options.Encoding = "utf-8",
) -> None:
    """Check one claim against articles. Each file or link is one passage, in order.

    Example: rumorcore check "The bridge has collapsed." --evidence story.html --evidence note.pdf
    """
    sources = evidence or []
    limits.PASSAGES.check(len(sources))
    case = Claim(claim=claim, speaker=speaker, evidence=[], as_of=_day(as_of))
    if separate := _separate_claims(claim, split, parts or []):
        case = case.replace(review=Review(claims=separate))
    if save:
        check_output(save, [*sources, library])
        if not overwrite:
            _keep_reviewed(save)
    if not sources and not find:
        raise InputError("The claim has no evidence. Give an --evidence FILE or LINK, or --find.")

    passages = list(_passages(sources, encoding))
    if not passages and not find:
        raise typer.Exit(2)
    case = case.replace(evidence=passages)

    from rumorcore.verify.predictor import Predictor

    predictor = Predictor(models, device=device, nli_model=nli_model)
    if find:
        case = _with_found(case, library, predictor)
    if save:
        write_file(save, f"{case.to_json()}\n", sources)
        say(f"Wrote {save}.")
    if not any(piece.in_use for piece in case.evidence):
        raise InputError(
            "Nothing was found that a verdict can rest on, which says nothing about whether the "
            "claim is true. Give an --evidence FILE or LINK."
        )

    claims = [case.separate(own.text) for own in separate if own.enabled] or [case]
    with progress("Reading") as shown:
        predictions = predictor.predict(claims, shown)
    for own, prediction in zip(claims, predictions, strict=True):
        sys.stdout.write(
            f"{escaped(prediction.to_json())}\n" if style == "jsonl" else _table(own, prediction)
        )
    raise typer.Exit(1 if len(passages) < len(sources) else 0)


def _day(written: str | None) -> date | None:
    if written is None:
        return None
    # A bare year would be taken for a count of seconds.
    day = None if written.strip().isdigit() else to_day(written)
    if day is None:
        raise InputError(f"--as-of takes one clear day, such as 2026-03-01, not '{written}'.")
    return day


def _separate_claims(post: str, split: bool, parts: list[str]) -> list[SeparateClaim]:
    """The claims that the user asked to have checked apart. Otherwise they are only offered."""
    for part in parts:
        Claim(claim=part, evidence=[])  # an empty or overlong one is refused before any work
    if parts:
        return [SeparateClaim(text=part) for part in parts]
    offered = offered_claims(post)
    if split:
        for own in offered:
            say(f"{'Claim' if own.enabled else 'Not checked (--part adds it)'}: {own.text}")
        return offered
    if (count := sum(own.enabled for own in offered)) > 1:
        say(
            f"This post makes {count} statements, and is checked as one. Add --split for a verdict "
            "on each, or word them yourself with --part."
        )
    return []


def _keep_reviewed(path: Path) -> None:
    """Running a check again replaces its case, but not once someone has worked on it."""
    if not path.is_file():
        return
    try:
        review = Claim.model_validate_json(path.read_bytes()).review or Review()
        replaceable = review == Review(claims=review.claims)
    except (ValidationError, InputError, OSError):
        replaceable = not path.stat().st_size
    if not replaceable:
        raise OutputError(f"{path} holds other work. Choose another name, or add --overwrite.")


def _passages(sources: list[str], encoding: str) -> Iterator[Evidence]:
    """Says what was taken from each source. One that cannot be read is named and left out."""
    number = 0
    for source in sources:
        try:
            is_file = not is_link(source) or Path(source).exists()
            piece = read_article(source, encoding) if is_file else read_page(source)
        except RumorcoreError as error:
            say(f"Error: {error}")
            continue
        number += 1
        say(f"Passage {number}: {source}: {_about(piece)}.")
        yield piece


def _with_found(case: Claim, library: Path | None, predictor: "Predictor") -> Claim:
    from rumorcore.service.evidence import find_evidence

    findings = find_evidence(case, library=library, predictor=predictor)
    say("\n".join(map(str, findings.outcomes)))
    for number, piece in enumerate(findings.evidence, len(case.evidence) + 1):
        parts = [origin_of(piece), _about(piece), piece.url]
        if piece.checked:
            relation = "Same claim" if piece.checked.same_claim else "Related claim"
            parts += [
                f"{relation}: “{piece.checked.claim}”",
                piece.rating and f"Rated {piece.rating}",
            ]
        unread = "" if piece.enabled else " (only shown)"
        say(f"Passage {number}{unread}: {' | '.join(filter(None, parts))}")
    return case.replace(evidence=findings.case.evidence)


def _about(piece: Evidence) -> str:
    about = [piece.title and f"“{piece.title}”", piece.publisher, piece.date or "undated"]
    return ", ".join(filter(None, about))


def _table(claim: Claim, prediction: Prediction) -> str:
    from rumorcore.cli.prediction_lines import table_lines

    return printable(
        "\n".join([" ".join(claim.claim.split()), *table_lines(prediction, "  "), "", ""])
    )
