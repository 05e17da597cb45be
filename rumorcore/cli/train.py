from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from rumorcore.cli import options
from rumorcore.cli.console import progress, say
from rumorcore.cli.reading import labelled_data, options_of
from rumorcore.schema.errors import InputError


def train(
    model: Annotated[str, Argument(help="get, rvnn-bu, rvnn-td, ebgcn, psin or baseline.")],
    data: options.Data,
    out: Annotated[Path, Option(metavar="DIR", help="The checkpoint's folder.")],
    labels: options.Labels = None,
    recipe_file: options.RecipeFile = None,
    epochs: options.Epochs = None,
    seed: options.Seed = None,
    encoder: options.EncoderName = None,
    start: Annotated[
        str | None, Option("--from", metavar="NAME|DIR|HUB_ID", help="Start from this checkpoint.")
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
    """Train a model on labelled files or a corpus. If killed, the same command resumes."""
    from rumorcore.checkpoints.locate import load_checkpoint
    from rumorcore.checkpoints.store import check_destination
    from rumorcore.cli.score_tables import score_table
    from rumorcore.training import train as training
    from rumorcore.training.examples import Examples
    from rumorcore.training.recipe import load_recipe
    from rumorcore.training.setup import encoder_named, workbench

    recipe = load_recipe(model, recipe_file).with_training(epochs=epochs, seed=seed)
    check_destination(out, overwrite)
    read_options = options_of(columns, encoding, date_order)
    corpora, failures = labelled_data(data, read_options, labels, data_dir)
    examples = Examples(corpora)
    examples.check_trainable(recipe.network_type.reads)
    source = encoder_named(encoder)
    earlier = load_checkpoint(start) if start else None
    if earlier:
        config = earlier.config
        if config.model != model:
            raise InputError(f"{start} is a checkpoint of {config.model}, not of {model}.")
        if encoder and source != config.encoder:
            raise InputError(f"{start} uses the encoder {config.encoder}. Leave --encoder out.")
        source = config.encoder
        recipe = recipe.changed({table: config.recipe[table] for table in ("features", "network")})

    with progress("Encoding") as shown:
        bench = workbench(source, device, processes, data_dir, verbose=True, progress=shown)
        checkpoint = training.train(
            recipe, examples, out, bench, start=earlier, overwrite=overwrite, say=say
        )
    for corpus, scores in checkpoint.config.scores.items():
        beside = {model: scores, "baseline": checkpoint.config.baseline_scores[corpus]}
        print(f"Held-out scores on {corpus}:\n{score_table(beside, examples.labels)}")
    say(f"Saved to {out}. Use it with: rumorcore predict FILE --model {out}")
    raise typer.Exit(1 if failures else 0)
