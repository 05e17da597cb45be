"""An earlier checkpoint that training starts from, and the settings that it fixes."""

from typing import Any

import numpy as np

from rumorcore.backends.encoder import Encoder, encoder_named
from rumorcore.core.errors import InputError
from rumorcore.models.checkpoints.store import Checkpoint
from rumorcore.models.shared.featurizer import FeatureSettings
from rumorcore.training.data import PathLike, Say
from rumorcore.training.examples import Examples
from rumorcore.training.recipe import Recipe, load_recipe


def check_kind(start: Checkpoint, name: str, model: str, encoder: PathLike | None) -> None:
    """Refuse a checkpoint of another model, or another encoder than its own."""
    if start.config.model != model:
        raise InputError(f"{name} is a checkpoint of {start.config.model}, not of {model}.")
    if encoder and str(encoder_named(encoder)) != str(start.config.encoder):
        raise InputError(f"{name} uses the encoder {start.config.encoder}, and takes no other.")


def check_changes(recipe: Recipe, start: Checkpoint, name: str) -> None:
    """Refuse a setting that the checkpoint's features or weights cannot take."""
    inherited = recipe.changed(settings_of(start))
    shapes = _weight_shapes(inherited, start)
    for table, key, value, fixed in _differences(recipe, inherited):
        changed = inherited.changed({table: {key: value}})
        if table == "features" or _weight_shapes(changed, start) != shapes:
            raise InputError(
                f"The recipe sets {key} = {value} in [{table}], but the weights of {name} were "
                f"made with {key} = {fixed}. Remove that key, or train a new model."
            )


def describe(recipe: Recipe, start: Checkpoint, name: str, labels: list[str], say: Say) -> None:
    """Tell the user what is not as it would be in a new model, and what is not carried over."""
    stored = settings_of(start)
    kept = [
        f"{key} = {value}"
        for table, key, value, _ in _differences(recipe, load_recipe(recipe.model))
        if stored[table][key] == value
    ]
    say(f"Starting from {name}" + (f", and keeping its {', '.join(kept)}." if kept else "."))
    if start.labels != labels:
        say(
            f"Its classes are {', '.join(start.labels)} and the data's are {', '.join(labels)}, "
            "so its classifier starts afresh."
        )


def probabilities_of(
    start: Checkpoint, examples: Examples, rows: np.ndarray, encoder: Encoder
) -> np.ndarray | None:
    """Its answers, confined to the data's classes. None if it does not know them all."""
    known = [label.casefold() for label in start.labels]
    if any(label.casefold() not in known for label in examples.labels):
        return None
    items = start.featurizer([examples.cases[at] for at in rows], encoder)
    outputs = start.network.log_probabilities(start.featurizer.batches(items))
    columns = [known.index(label.casefold()) for label in examples.labels]
    confined = start.config.calibration([outputs], start.labels)[:, columns]
    return confined / confined.sum(1, keepdims=True)


def settings_of(start: Checkpoint) -> dict[str, dict[str, Any]]:
    """Its features and network. A key that it lacks has the value that it loads with."""
    features = FeatureSettings(**start.config.recipe["features"])
    return {"features": features.model_dump(), "network": start.network.settings.model_dump()}


def _differences(recipe: Recipe, other: Recipe) -> list[tuple[str, str, Any, Any]]:
    """(table, key, the recipe's value, the other's), outside [training]."""
    first, second = recipe.model_dump(), other.model_dump()
    return [
        (table, key, value, second[table][key])
        for table in ("features", "network")
        for key, value in first[table].items()
        if value != second[table][key]
    ]


def _weight_shapes(recipe: Recipe, start: Checkpoint) -> dict[str, Any]:
    weights = recipe.build(start.config.shape).state_dict()
    return {name: weight.shape for name, weight in weights.items()}
