from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Option

from rumorcore.cli import masking, options
from rumorcore.cli.console import progress, say, show
from rumorcore.cli.reading import Reading, options_of
from rumorcore.core.errors import InputError
from rumorcore.core.outputs import guard_outputs, write_file
from rumorcore.exports import table_paths
from rumorcore.ingest import Failure
from rumorcore.version import __version__

_ENDINGS = {".csv": "csv", ".xlsx": "xlsx", ".parquet": "parquet"}


def predict(
    files: options.Files,
    models: options.Models = None,
    style: Annotated[
        Literal["table", "jsonl", "csv", "xlsx", "parquet"] | None,
        Option("--format", help="Default: table, or with --out as its ending says, or else jsonl."),
    ] = None,
    out: Annotated[
        Path | None,
        Option(help="Write here, once every row is done. If killed, the same command resumes."),
    ] = None,
    overwrite: options.Overwrite = False,
    tables: Annotated[
        bool, Option("--tables", help="As xlsx and parquet do, write all the tables as CSV.")
    ] = False,
    pseudonyms: masking.Switch = False,
    mask: masking.Mask = None,
    keep: masking.Keep = None,
    workers: Annotated[
        int | None, Option(min=1, help="Start a local Dask cluster of this many workers.")
    ] = None,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Use the Dask cluster at this address.")
    ] = None,
    nli_model: options.NliModel = None,
    reader: options.Reader = None,
    reader_model: options.ReaderModel = None,
    device: options.Device = "auto",
    columns: options.Columns = None,
    encoding: options.Encoding = "utf-8",
    date_order: options.DateOrder = None,
) -> None:
    """Give one prediction an item, in order.

    Example: rumorcore predict threads.jsonl --out verdicts.csv
    """
    chosen = style or (_ENDINGS.get(out.suffix.lower(), "jsonl") if out else "table")
    tables, choices = (
        tables or chosen in ("xlsx", "parquet"),
        masking.choices_of(pseudonyms, mask, keep),
    )
    if tables and not (out and chosen in _ENDINGS.values()):
        raise InputError(
            "The tables are files. Give --out a name ending in .csv, .xlsx or .parquet."
        )
    if workers and scheduler:
        raise InputError("Give --workers or --scheduler, not both.")
    if out and chosen == "table":
        raise InputError("A table is for the screen. With --out, give --format jsonl or csv.")
    paths = table_paths(out, chosen).values() if out and tables else [out]
    guard_outputs(paths, [*files, *(models or ()), nli_model], overwrite=overwrite)
    read_options = options_of(columns, encoding, date_order)
    reading = Reading(files, read_options)

    from rumorcore.cli.prediction_lines import Lines, whole_files
    from rumorcore.stories.threads import threads_of
    from rumorcore.verify.batch import cluster
    from rumorcore.verify.batch.resume import after_rows, resumable
    from rumorcore.verify.batch.streams import Item, Outcome, predict_stream
    from rumorcore.verify.predictor import Predictor

    predictor = Predictor(
        models, device=device, nli_model=nli_model, reader=reader, reader_model=reader_model
    )
    lines = Lines(chosen, predictor)
    items: Iterator[Item] = reading.cases
    # Tables and pseudonyms need every case at once. Otherwise each row goes out as it comes.
    held: list[Outcome] | None = [] if tables or choices is not None else None
    with ExitStack() as stack:
        write: Callable[[str], None] = partial(show, end="")
        header, done = lines.header, 0
        if out and held is None:
            versions = [__version__, predictor.versions(predictor.models), nli_model]
            job = [asdict(read_options), chosen, header, versions]
            rows = stack.enter_context(resumable(out, files, job, overwrite))
            write = rows.write
            if rows.lines:
                header, done = "", rows.lines - header.count("\n")
                say(f"Resuming after the {done:,} rows in {rows.path}.")
                items = after_rows(predictor, items, done)
        if workers or scheduler:
            client = stack.enter_context(cluster.connect(scheduler, workers))
            work = cluster.Job(tuple(predictor.models), device, nli_model, reader, reader_model)
            outcomes = cluster.predict_on_cluster(client, work, items)
        else:
            outcomes = predict_stream(predictor, items, stack.enter_context(progress("Reading")))
        shown = stack.enter_context(progress("Predicted"))
        for outcome in outcomes:
            if isinstance(outcome.result, Failure):
                place, error = outcome.result.place, outcome.result.error
                reading.fail(Failure(f"{files[0]}, {place}" if len(files) == 1 else place, error))
                continue
            assert outcome.case is not None  # only a failure has none
            if held is None:
                write(header + lines.of(threads_of([outcome.case])[0], outcome.result))
            else:
                held.append(outcome)
            header, done = "", done + 1
            shown(done, None)
    if held:
        settings = {
            "columns": " ".join(columns or ()),
            "encoding": encoding,
            "date order": date_order,
        }
        made = whole_files(held, lines, out, tables, choices, settings | {"device": device})
        for path, content in made.items():
            write_file(path, content, overwrite=overwrite)
            say(f"Wrote {path}.")
    if done:
        reading.summarise()
    raise typer.Exit(2 if not done else 1 if reading.failures else 0)
