"""`rumorcore.train`, which the `train` command calls too."""

import os
import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rumorcore.backends.bases import Bases
from rumorcore.backends.cache import DiskCache
from rumorcore.backends.devices import choose_device
from rumorcore.backends.encoder import encoder_named
from rumorcore.backends.transformer import Progress
from rumorcore.core import Cascade, Case, Claim
from rumorcore.core.errors import InputError
from rumorcore.core.fields import DateOrder
from rumorcore.core.outputs import check_output
from rumorcore.core.settings import load_settings
from rumorcore.core.text.terminal import printable
from rumorcore.ingest import Options
from rumorcore.models.checkpoints.locate import load_checkpoint
from rumorcore.models.checkpoints.store import STANCE_READER, Checkpoint, check_destination
from rumorcore.training import starting_point
from rumorcore.training.comparison import Comparison
from rumorcore.training.data import PathLike, read_labelled
from rumorcore.training.examples import Examples
from rumorcore.training.fitter import make_fitter
from rumorcore.training.recipe import ENCODERS, Recipe, load_recipe
from rumorcore.training.stance_labels import labelled_threads
from rumorcore.training.stance_tuning import tune_reader
from rumorcore.training.train import train_checkpoint


@dataclass(frozen=True)
class TrainingResult(os.PathLike[str]):
    """A saved checkpoint and its held-out scores. It can be given wherever a folder can."""

    folder: Path
    labels: list[str]
    """The model's classes."""
    method: str
    """How the scores were measured, in words."""
    scores: dict[str, dict[str, Any]]
    """By corpus: `accuracy`, `macro_f1` with its interval, `f1` by class, and more."""
    baseline_scores: dict[str, dict[str, Any]]
    """The same for logistic regression, on the same cases."""
    comparison: Comparison | None
    """With the starting checkpoint, if there was one."""
    failures: list[str]
    """The items that could not be read."""

    def __fspath__(self) -> str:
        return str(self.folder)


def train(
    model: str,
    data: PathLike | Iterable[PathLike | Case],
    out: PathLike,
    *,
    labels: PathLike | None = None,
    recipe: PathLike | Mapping[str, Mapping[str, Any]] | None = None,
    epochs: int | None = None,
    seed: int | None = None,
    encoder: PathLike | None = None,
    start: PathLike | None = None,
    overwrite: bool = False,
    device: str = "auto",
    processes: int = 1,
    data_dir: PathLike | None = None,
    columns: Mapping[str, str] | None = None,
    encoding: str = "utf-8",
    date_order: DateOrder | None = None,
    verbose: bool = True,
    progress: Progress | None = None,
) -> TrainingResult:
    """Train a model on labelled cases, score it on held-out ones, and save it.

    A call that was interrupted resumes when it is made again.

    Args:
        model: The kind of model, such as "psin" or "get". "stance" tunes the stance reader on
            the stances in the cases' reviews, or in `labels`.
        data: Labelled cases, files, folders or corpora's names: one, or several.
        out: The folder to save the checkpoint in.
        labels: A table of labels and events, joined to the cases by id or link. For "stance",
            a table with the columns thread, post and stance.
        recipe: Changes to the default recipe, as a TOML file or as its tables.
        epochs: The most epochs to train for.
        seed: Seeds the split and the training.
        encoder: Another sentence encoder, as a Hub id or a folder.
        start: A checkpoint to start from, as a default's name, a folder or a Hub id.
        overwrite: Whether to replace a checkpoint that is already in `out`.
        device: "auto", "cpu", "cuda", "cuda:N" or "mps".
        processes: How many GPUs, or CPU processes, train under DDP.
        data_dir: Where the corpora are. The default is RUMORCORE_DATA, or else ./data.
        columns: A table's column for each field, such as {"text": "Comment"}.
        encoding: The files' text encoding.
        date_order: "dmy" or "mdy", for dates such as 01/02/2026.
        verbose: Whether notes and each epoch's scores go to standard error.
        progress: Called with (done, total) while texts are encoded.
    """

    def say(note: str) -> None:
        if verbose:
            print(printable(note), file=sys.stderr, flush=True)

    folder = Path(out)
    sources = [data] if isinstance(data, str | os.PathLike | Cascade | Claim) else list(data)
    settings = load_settings(data=data_dir, device=device)
    options, table = Options(columns or {}, encoding, date_order), Path(labels) if labels else None
    files = [given for given in sources if isinstance(given, str | os.PathLike)]
    check_output(folder, [*files, labels, encoder], is_folder=True)
    check_destination(folder, overwrite)
    tunes_reader = model == STANCE_READER
    start = start or (STANCE_READER if tunes_reader else None)
    earlier = load_checkpoint(os.fspath(start)) if start else None
    if earlier:
        starting_point.check_kind(earlier, str(start), model, encoder)

    if earlier and tunes_reader:
        if recipe:
            raise InputError("The stance reader takes no recipe. Set its epochs or its seed.")
        read = read_labelled(sources, options, None, settings.data, say)
        bases = Bases(choose_device(settings.device), DiskCache(settings.cache))
        threads = labelled_threads(read.corpora, table, options, bases, say)
        checkpoint, comparison = tune_reader(
            threads,
            earlier,
            folder,
            bases,
            epochs=epochs,
            seed=seed,
            overwrite=overwrite,
            progress=progress,
        )
    else:
        chosen = _recipe_of(model, recipe, earlier).with_training(epochs=epochs, seed=seed)
        reads = chosen.network_type.reads
        source = earlier.config.encoder if earlier else encoder_named(encoder, ENCODERS[reads])
        if earlier:
            starting_point.check_changes(chosen, earlier, str(start))
        read = read_labelled(sources, options, table, settings.data, say)
        examples = Examples(read.corpora)
        examples.check_trainable(reads)
        if earlier:
            starting_point.describe(chosen, earlier, str(start), examples.labels, say)
        fitter = make_fitter(source, settings, processes, verbose=verbose, progress=progress)
        checkpoint, comparison = train_checkpoint(
            chosen, examples, folder, fitter, start=earlier, overwrite=overwrite, say=say
        )
    config = checkpoint.config
    return TrainingResult(
        folder,
        checkpoint.labels,
        config.method,
        config.scores,
        config.baseline_scores,
        comparison,
        [str(failure) for failure in read.failures],
    )


def _recipe_of(
    model: str, changes: PathLike | Mapping[str, Mapping[str, Any]] | None, start: Checkpoint | None
) -> Recipe:
    recipe = load_recipe(model)
    if start:
        recipe = recipe.changed(starting_point.settings_of(start))
    if isinstance(changes, Mapping):
        return recipe.changed_for_model({name: dict(keys) for name, keys in changes.items()})
    return recipe.changed_by_file(Path(changes)) if changes else recipe
