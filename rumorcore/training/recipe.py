"""A recipe: everything about a training run but the data."""

import tomllib
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import (
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    ValidationError,
)

from rumorcore.features.featurizer import FeatureSettings, Settings
from rumorcore.models import NETWORKS, network_type, suggestion
from rumorcore.models.base import Network
from rumorcore.readers.validation import describe
from rumorcore.schema.errors import InputError

Share = Annotated[float, Field(ge=0, le=1)]
Tables = dict[str, dict[str, Any]]


class TrainingSettings(Settings):
    epochs: PositiveInt = 20
    patience: PositiveInt = 5
    stop_on: Literal["loss", "macro_f1", "accuracy"] = "loss"
    batch_size: PositiveInt = 32
    learning_rate: PositiveFloat = 2e-3
    weight_decay: NonNegativeFloat = 0.01
    loss: Literal["cross-entropy", "squared-error"] = "cross-entropy"
    weighting: Literal["none", "classes", "events"] = "none"
    cases_per_epoch: NonNegativeInt = 0
    """0 for as many as there are."""
    average_epochs: NonNegativeFloat = 0.0
    """Above 0, the weights kept are a moving average over about this many epochs."""
    prefixes: Share = 0.0
    """How often a case is cut to its earliest replies, or to some of its evidence."""
    hide: Share = 0.0
    """How often profiles, times, follows, speakers and publishers are each hidden."""
    mixed_precision: bool = False
    """bfloat16, on a GPU that has it."""
    seed: NonNegativeInt = 0


class Recipe(Settings):
    model: str
    features: FeatureSettings
    network: dict[str, Any]
    training: TrainingSettings

    @property
    def network_type(self) -> type[Network]:
        return network_type(self.model)

    def changed(self, tables: Tables) -> "Recipe":
        """This recipe with some keys replaced, checked as a whole."""
        types: dict[str, type[Settings]] = {
            "features": FeatureSettings,
            "network": self.network_type.settings_type,
            "training": TrainingSettings,
        }
        own, checked = self.model_dump(), {}
        for table, keys in tables.items():
            if table not in types or not isinstance(keys, dict):
                raise InputError(f"'{table}' is an unknown recipe key. Use [{'], ['.join(types)}].")
            for key in sorted(keys.keys() - types[table].model_fields.keys()):
                hint = suggestion(key, types[table].model_fields)
                raise InputError(f"'{key}' is an unknown recipe key in [{table}].{hint}")
        for table, settings_type in types.items():
            try:
                checked[table] = settings_type(**own[table] | tables.get(table, {})).model_dump()
            except ValidationError as error:
                raise InputError(f"In the recipe's [{table}], {describe(error)}") from error
        return Recipe.model_validate({"model": self.model, **checked})

    def with_training(self, **keys: Any) -> "Recipe":
        """With each training key that is given and is not None."""
        return self.changed({"training": {k: v for k, v in keys.items() if v is not None}})

    def changed_by_file(self, path: Path) -> "Recipe":
        """A file's plain tables apply to any model, and [NAME.table] to that model alone."""
        try:
            tables = tomllib.loads(path.read_text("utf-8-sig"))
            common = {name: keys for name, keys in tables.items() if name not in NETWORKS}
            return self.changed(common).changed(tables.get(self.model, {}))
        except (OSError, ValueError, AttributeError, InputError) as error:
            raise InputError(f"{path}: {error}") from error


def load_recipe(model: str, path: Path | None = None) -> Recipe:
    """The model's default recipe, with a file's changes if one is given."""
    network_type(model)
    blank = Recipe(model=model, features=FeatureSettings(), network={}, training=TrainingSettings())
    default = (files("rumorcore.training") / "recipes" / f"{model}.toml").read_text("utf-8")
    recipe = blank.changed(tomllib.loads(default))
    return recipe.changed_by_file(path) if path else recipe
