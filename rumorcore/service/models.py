"""What a user does with models: evaluate and publish."""

import json
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from rumorcore.backends.encoder import encoder_named
from rumorcore.backends.transformer import Progress
from rumorcore.core.errors import InputError
from rumorcore.core.outputs import check_output, guard_outputs, write_file
from rumorcore.core.settings import Settings
from rumorcore.ingest import Failure, Options
from rumorcore.models.checkpoints import hub
from rumorcore.models.checkpoints.locate import PRETRAINED, default_names
from rumorcore.service.readers import keep_record, predictor_of
from rumorcore.training import evaluation
from rumorcore.training.data import Say, read_labelled
from rumorcore.training.examples import Examples
from rumorcore.training.fitter import make_fitter
from rumorcore.training.recipe import load_recipe
from rumorcore.training.splits import Folds

ALL_DEFAULTS = "defaults"


class Retraining(NamedTuple):
    """With any of these but the seed, models are trained afresh on each of five folds."""

    folds: Folds | None = None
    recipe: Path | None = None
    epochs: int | None = None
    encoder: str | None = None
    seed: int | None = None


def evaluate(
    names: Sequence[str],
    data: Sequence[str],
    settings: Settings,
    retraining: Retraining,
    *,
    options: Options,
    labels: Path | None = None,
    out: Path | None = None,
    overwrite: bool = False,
    work: Path | None = None,
    say: Say,
    progress: Progress | None = None,
) -> tuple[dict[str, Any], list[Failure]]:
    """Score models on labelled data. Returns the scores, and the items that could not be read.

    `out` also gets every prediction, and `work` keeps finished folds so that a run resumes.
    """
    folds, recipe_file, epochs, encoder, seed = retraining
    recipes = {
        name: load_recipe(name, recipe_file).with_training(epochs=epochs, seed=seed)
        for name in (names if folds or recipe_file or epochs or encoder else ())
    }
    inputs = [*data, *names, labels, recipe_file, encoder, settings.nli_model]
    guard_outputs([out], inputs, overwrite=overwrite)
    if work:
        check_output(work, data, is_folder=True)
    corpora, failures = read_labelled(data, options, labels, settings.data, say)
    source = encoder_named(encoder, evaluation.default_encoder(corpora))
    fitter = make_fitter(source, settings, verbose=True, progress=progress)

    with tempfile.TemporaryDirectory() as scratch:
        folder = work or Path(scratch)
        if recipes:
            result = evaluation.cross_validate(recipes, Examples(corpora), folds, fitter, folder)
        else:
            chosen = None if list(names) == [ALL_DEFAULTS] else names
            predictor = predictor_of(settings, chosen, fitter.encoder.cache)
            result = evaluation.score_checkpoints(predictor, corpora, fitter, folder, progress)
            if predictor.language_models and result.made[0].kind == "claim":
                kept = keep_record(predictor, result.examples.cases, result.made)
                say(f"Kept the language model's record in {kept}.")
    summary = result.summary()
    if out:
        content = json.dumps(summary | {"cases": result.predictions()})
        write_file(out, content, inputs, overwrite=overwrite)
    return summary, failures


def publish(name: str, hub_id: str, settings: Settings, public: bool = False) -> Iterator[str]:
    """Upload a checkpoint, or every default, and yield each commit's address."""
    targets = _targets(name, hub_id)
    if not settings.fetch:
        raise InputError("RUMORCORE_FETCH is off, so nothing is uploaded. Unset it to publish.")
    for folder, target in targets.items():
        yield hub.publish(folder, target, public)


def to_publish(name: str, hub_id: str) -> dict[str, dict[str, bytes]]:
    """The files that `publish` would upload, by repository. It needs no token or network."""
    targets = _targets(name, hub_id).items()
    return {target: hub.files_to_publish(folder, target) for folder, target in targets}


def _targets(name: str, hub_id: str) -> dict[Path, str]:
    if name == ALL_DEFAULTS:
        return {PRETRAINED / own: f"{hub_id}-{own}" for own in default_names()}
    if name in default_names():
        return {PRETRAINED / name: hub_id}
    if not Path(name).is_dir():
        raise InputError(f"There is no folder {name}. Give the --out of a training run.")
    return {Path(name): hub_id}
