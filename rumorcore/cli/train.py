from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from rumorcore.cli import options
from rumorcore.cli.console import progress, say, show
from rumorcore.cli.reading import options_of


def train(
    model: Annotated[str, Argument(help="The kind of model, such as psin, get or stance.")],
    data: options.Data,
    out: Annotated[Path, Option(metavar="DIR", help="The checkpoint's folder.")],
    labels: options.Labels = None,
    recipe_file: options.RecipeFile = None,
    epochs: options.Epochs = None,
    seed: options.Seed = None,
    encoder: options.EncoderName = None,
    start: Annotated[
        str | None,
        Option(
            "--from",
            metavar="NAME|DIR|HUB_ID",
            help="Start from this checkpoint, and compare the result with it.",
        ),
    ] = None,
    overwrite: options.Overwrite = False,
    device: options.Device = "auto",
    processes: Annotated[
        int, Option(min=1, help="Train under DDP on this many GPUs, or CPU processes.")
    ] = 1,
    data_dir: options.DataDir = None,
    columns: options.Columns = None,
    encoding: options.Encoding = "utf-8",
    date_order: options.DateOrder = None,
) -> None:
    """Train a model on labelled files or a corpus. If killed, the same command resumes.

    Example: rumorcore train psin threads.jsonl --labels labels.csv --from psin --out my-model
    """
    from rumorcore.cli.score_tables import score_table
    from rumorcore.training import api

    with progress("Encoding") as shown:
        result = api.train(
            model,
            data,
            out,
            labels=labels,
            recipe=recipe_file,
            epochs=epochs,
            seed=seed,
            encoder=encoder,
            start=start,
            overwrite=overwrite,
            device=device,
            processes=processes,
            data_dir=data_dir,
            columns=options_of(columns, encoding, date_order).columns,
            encoding=encoding,
            date_order=date_order,
            progress=shown,
        )
    if compared := result.comparison:
        table = score_table(compared.scores, result.labels)
        show(f"Held-out scores, on the same stories:\n{table}\n{compared.advice}")
    else:
        for corpus, scores in result.scores.items():
            table = score_table(
                {model: scores, "baseline": result.baseline_scores[corpus]}, result.labels
            )
            show(f"Held-out scores on {corpus}:\n{table}")
    saved = f"Saved to {out}."
    if not compared or compared.recommended:
        saved += f" Use it with: rumorcore predict FILE --model {out}"
    say(saved)
    raise typer.Exit(1 if result.failures else 0)
