import json
import tempfile
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from rumorcore.cli import options
from rumorcore.cli.console import progress, say, show
from rumorcore.cli.reading import options_of
from rumorcore.core.outputs import check_output, write_file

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
    """Score checkpoints on labelled data or, with --folds or --recipe, cross-validate models.

    Example: rumorcore evaluate rvnn-td,ebgcn threads.jsonl --folds event --out scores.json
    """
    from rumorcore.backends.encoder import encoder_named
    from rumorcore.cli.score_tables import evaluation_text
    from rumorcore.training import evaluation
    from rumorcore.training.data import read_labelled
    from rumorcore.training.examples import Examples
    from rumorcore.training.fitter import make_fitter
    from rumorcore.training.recipe import load_recipe
    from rumorcore.verify.predictor import Predictor

    names = [name.strip() for name in model.split(",")]
    retrains = bool(folds or recipe_file or epochs or encoder)
    recipes = {
        name: load_recipe(name, recipe_file).with_training(epochs=epochs, seed=seed)
        for name in (names if retrains else ())
    }
    inputs = [*data, *names, labels, recipe_file, encoder, nli_model]
    if out:
        check_output(out, inputs)
    if work:
        check_output(work, data, is_folder=True)
    read_options = options_of(columns, encoding, date_order)
    corpora, failures = read_labelled(data, read_options, labels, data_dir, say)

    with progress("Working") as shown, tempfile.TemporaryDirectory() as scratch:
        source, folder = encoder_named(encoder), work or Path(scratch)
        fitter = make_fitter(source, device, data_folder=data_dir, verbose=True, progress=shown)
        if retrains:
            examples = Examples(corpora)
            kind = folds or evaluation.default_folds(examples)
            result = evaluation.cross_validate(recipes, examples, kind, fitter, folder)
        else:
            chosen = None if names == [_ALL_DEFAULTS] else names
            cache = fitter.encoder.cache
            predictor = Predictor(chosen, device=device, nli_model=nli_model, cache=cache)
            result = evaluation.score_checkpoints(predictor, corpora, fitter, folder, shown)
    summary = result.summary()
    show(evaluation_text(summary))
    if out:
        write_file(out, json.dumps(summary | {"cases": result.predictions()}), inputs)
        say(f"Wrote {out}.")
    raise typer.Exit(1 if failures else 0)
