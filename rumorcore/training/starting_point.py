"""An earlier checkpoint that training starts from, and the settings that it fixes."""

from typing import Any

import numpy as np

from rumorcore.backends.encoder import Encoder
from rumorcore.core.errors import InputError
from rumorcore.models.checkpoints.store import Checkpoint
from rumorcore.models.shared.featurizer import FeatureSettings
from rumorcore.training.data import Say
from rumorcore.training.examples import Examples
from rumorcore.training.recipe import Recipe


def inherit(default: Recipe, start: Checkpoint, name: str) -> Recipe:
    """The default recipe, with the starting checkpoint's features and network."""
    if start.config.model != default.model:
        raise InputError(f"{name} is a checkpoint of {start.config.model}, not of {default.model}.")
    return default.changed(_settings_of(start))


def check_changes(recipe: Recipe, start: Checkpoint, name: str) -> None:
    """Refuse a setting that the checkpoint's features or weights cannot take."""
    inherited = recipe.changed(_settings_of(start))
    shapes = _weight_shapes(inherited, start)
    for table, key, value, fixed in _differences(recipe, inherited):
        changed = inherited.changed({table: {key: value}})
        if table == "features" or _weight_shapes(changed, start) != shapes:
            raise InputError(
                f"The recipe sets {key} = {value} in [{table}], but the weights of {name} were "
                f"made with {key} = {fixed}. Remove that key, or train a new model."
            )


def describe(
    recipe: Recipe, default: Recipe, start: Checkpoint, name: str, labels: list[str], say: Say
) -> None:
    """Tell the user what is not as it would be in a new model, and what is not carried over."""
    stored = _settings_of(start)
    kept = [
        f"{key} = {value}"
        for table, key, value, _ in _differences(recipe, default)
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


def _settings_of(start: Checkpoint) -> dict[str, dict[str, Any]]:
    """Whole, with the value that it loads with for a key that is newer than the checkpoint."""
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
