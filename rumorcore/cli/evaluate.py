import json
import tempfile
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from rumorcore.cli import options
from rumorcore.cli.console import progress, say
from rumorcore.cli.reading import labelled_data, options_of
from rumorcore.schema.errors import InputError

_ALL_DEFAULTS = "defaults"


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
    work: Annotated[
        Path | None, Option(metavar="DIR", help="Keep finished folds here, so that a run resumes.")
    ] = None,
    labels: options.Labels = None,
    epochs: options.Epochs = None,
    seed: options.Seed = None,
    encoder: options.EncoderName = None,
    nli_model: options.NliModel = None,
    device: options.Device = "auto",
    data_dir: options.DataDir = None,
    columns: options.Columns = None,
    encoding: options.Encoding = "utf-8",
    date_order: options.DateOrder = None,
) -> None:
    """Score checkpoints on labelled data or, with --folds or --recipe, cross-validate models."""
    from rumorcore.cli.score_tables import evaluation_text
    from rumorcore.predictor import Predictor
    from rumorcore.training import evaluation
    from rumorcore.training.examples import Examples
    from rumorcore.training.recipe import load_recipe
    from rumorcore.training.setup import encoder_named, workbench

    names = [name.strip() for name in model.split(",")]
    retrains = bool(folds or recipe_file or epochs or encoder)
    recipes = {
        name: load_recipe(name, recipe_file).with_training(epochs=epochs, seed=seed)
        for name in (names if retrains else ())
    }
    if out and (out.is_dir() or not out.resolve().parent.is_dir()):
        raise InputError(f"{out} cannot be written. Name a file in a folder that exists.")
    read_options = options_of(columns, encoding, date_order)
    corpora, failures = labelled_data(data, read_options, labels, data_dir)

    with progress("Working") as shown, tempfile.TemporaryDirectory() as scratch:
        source, folder = encoder_named(encoder), work or Path(scratch)
        bench = workbench(source, device, data_folder=data_dir, verbose=True, progress=shown)
        if retrains:
            examples = Examples(corpora)
            kind = folds or evaluation.default_folds(examples)
            result = evaluation.cross_validate(recipes, examples, kind, bench, folder)
        else:
            chosen = None if names == [_ALL_DEFAULTS] else names
            cache = bench.encoder.cache
            predictor = Predictor(chosen, device=device, nli_model=nli_model, cache=cache)
            result = evaluation.score_checkpoints(predictor, corpora, bench, folder, shown)
    summary = result.summary()
    print(evaluation_text(summary))
    if out:
        out.write_text(json.dumps(summary | {"cases": result.predictions()}), "utf-8")
        say(f"Wrote {out}.")
    raise typer.Exit(1 if failures else 0)
