import sys
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any, Literal

import typer
from typer import Option

from rumorcore.cli import options
from rumorcore.cli.console import progress, say
from rumorcore.cli.reading import Reading, options_of
from rumorcore.readers import Failure
from rumorcore.schema.errors import InputError


def predict(
    files: options.Files,
    models: options.Models = None,
    style: Annotated[
        Literal["table", "jsonl", "csv"] | None,
        Option("--format", help="Default: table, or with --out jsonl (csv for a .csv file)."),
    ] = None,
    out: Annotated[
        Path | None, Option(help="Write here. If killed, the same command resumes.")
    ] = None,
    overwrite: options.Overwrite = False,
    workers: Annotated[
        int | None, Option(min=1, help="Start a local Dask cluster of this many workers.")
    ] = None,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Use the Dask cluster at this address.")
    ] = None,
    nli_model: options.NliModel = None,
    device: options.Device = "auto",
    columns: options.Columns = None,
    encoding: options.Encoding = "utf-8",
    date_order: options.DateOrder = None,
) -> None:
    """Give one prediction an item, in order."""
    chosen = style or ("table" if not out else "csv" if out.suffix.lower() == ".csv" else "jsonl")
    _check(files, chosen, out, bool(workers and scheduler))
    read_options = options_of(columns, encoding, date_order)
    reading = Reading(files, read_options)

    from rumorcore.batch import cluster
    from rumorcore.batch.resume import after_rows, resumable
    from rumorcore.batch.streams import Item, predict_stream
    from rumorcore.cli.prediction_lines import Lines
    from rumorcore.predictor import Predictor

    predictor = Predictor(models, device=device, nli_model=nli_model)
    lines = Lines(chosen, predictor)
    items: Iterator[Item] = reading.cases
    with ExitStack() as stack:
        sink, header, done = sys.stdout.buffer, lines.header, 0
        if out:
            job = [*map(_state_of, files), asdict(read_options), chosen]
            job.append(predictor.versions(predictor.models))
            sink, written = stack.enter_context(resumable(out, job, overwrite))
            if written:
                header, done = "", written - bool(header)
                say(f"Resuming after the {done:,} rows in {out}.")
                items = after_rows(predictor, items, done)
        if workers or scheduler:
            client = stack.enter_context(cluster.connect(scheduler, workers))
            threads = cluster.threads_each(workers) if workers else None
            work = cluster.Job(tuple(predictor.models), device, nli_model, threads)
            outcomes = cluster.predict_on_cluster(client, work, items)
        else:
            outcomes = predict_stream(predictor, items, stack.enter_context(progress("Reading")))
        shown = stack.enter_context(progress("Predicted"))
        for outcome in outcomes:
            if isinstance(outcome.result, Failure):
                reading.fail(outcome.result)
                continue
            sink.write(f"{header}{lines.of(outcome, outcome.result)}".encode())
            sink.flush()
            header, done = "", done + 1
            shown(done, None)
    if done:
        reading.summarise()
    raise typer.Exit(2 if not done else 1 if reading.failures else 0)


def _check(files: list[str], style: str, out: Path | None, two_clusters: bool) -> None:
    if two_clusters:
        raise InputError("Give --workers or --scheduler, not both.")
    if out and style == "table":
        raise InputError("A table is for the screen. With --out, give --format jsonl or csv.")
    if out and out.resolve() in (Path(file).resolve() for file in files):
        raise InputError(f"{out} is one of the files to read. Choose another name for --out.")


def _state_of(file: str) -> Any:
    """A run resumes only on the same input."""
    path = Path(file)
    return [path.resolve(), path.stat().st_size, path.stat().st_mtime] if path.is_file() else file
