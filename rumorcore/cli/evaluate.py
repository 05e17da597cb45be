from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from rumorcore.cli import options
from rumorcore.cli.console import progress, say, show
from rumorcore.cli.reading import options_of
from rumorcore.core.settings import load_settings


def evaluate(
    model: Annotated[
        str, Argument(help="A name, folder or Hub id; several, with commas; or 'defaults'.")
    ],
    data: options.Data,
    folds: Annotated[
        Literal["official", "random", "event"] | None,
        Option(help="Train afresh on each of five folds of this kind."),
    ] = None,
    recipe_file: options.RecipeFile = None,
    out: Annotated[
        Path | None, Option(metavar="FILE.json", help="Write the scores and every prediction here.")
    ] = None,
    overwrite: options.Overwrite = False,
    work: Annotated[
        Path | None, Option(metavar="DIR", help="Keep finished folds here, so that a run resumes.")
    ] = None,
    labels: options.Labels = None,
    epochs: options.Epochs = None,
    seed: options.Seed = None,
    encoder: options.EncoderName = None,
    nli_model: options.NliModel = None,
    reader: options.Reader = None,
    reader_model: options.ReaderModel = None,
    device: options.Device = "auto",
    data_dir: options.DataDir = None,
    columns: options.Columns = None,
    encoding: options.Encoding = "utf-8",
    date_order: options.DateOrder = None,
) -> None:
    """Score checkpoints on labelled data or, with --folds or --recipe, cross-validate models.

    Example: rumorcore evaluate rvnn-td,ebgcn threads.jsonl --folds event --out scores.json
    """
    from rumorcore.cli.score_tables import evaluation_text
    from rumorcore.service import models

    with progress("Working") as shown:
        summary, failures = models.evaluate(
            [name.strip() for name in model.split(",")],
            data,
            load_settings(
                data=data_dir,
                device=device,
                nli_model=nli_model,
                reader=reader,
                reader_model=reader_model,
            ),
            models.Retraining(folds, recipe_file, epochs, encoder, seed),
            options=options_of(columns, encoding, date_order),
            labels=labels,
            out=out,
            overwrite=overwrite,
            work=work,
            say=say,
            progress=shown,
        )
    show(evaluation_text(summary))
    if out:
        say(f"Wrote {out}.")
    raise typer.Exit(1 if failures else 0)
