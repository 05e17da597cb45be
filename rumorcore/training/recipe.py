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

from rumorcore.backends.encoder import DEFAULT_ENCODER, THREAD_ENCODER
from rumorcore.core.errors import InputError
from rumorcore.ingest.validation import describe
from rumorcore.models.shared.featurizer import FeatureSettings, RecipeTable
from rumorcore.models.shared.network import Network, Shape
from rumorcore.models.table import NETWORKS, network_type, suggestion

Share = Annotated[float, Field(ge=0, le=1)]
Tables = dict[str, dict[str, Any]]
ENCODERS = {"cascade": THREAD_ENCODER, "claim": DEFAULT_ENCODER}
"""The default sentence encoder, by what a model reads."""


class TrainingSettings(RecipeTable):
    epochs: PositiveInt = 20
    patience: PositiveInt = 5
    stop_on: Literal["loss", "macro_f1", "accuracy"] = "loss"
    """The validation score that chooses the best epoch."""
    batch_size: PositiveInt = 32
    learning_rate: PositiveFloat = 2e-3
    weight_decay: NonNegativeFloat = 0.01
    loss: Literal["cross-entropy", "squared-error"] = "cross-entropy"
    weighting: Literal["none", "classes", "events"] = "none"
    cases_per_epoch: NonNegativeInt = 0
    """0 for as many as there are, or `fewest_per_epoch` if that is more."""
    fewest_per_epoch: NonNegativeInt = 0
    average_epochs: NonNegativeFloat = 0.0
    """Above 0, the weights kept are a moving average over about this many epochs."""
    prefixes: Share = 0.0
    """How often a case is cut to its earliest replies, or to some of its evidence."""
    hide: Share = 0.0
    """How often profiles, times, follows, speakers and publishers are each hidden."""
    mixed_precision: bool = False
    """bfloat16, on a GPU that has it."""
    final_fit: bool = True
    """Whether the weights that are saved are trained again on every case, once it is scored."""
    seed: NonNegativeInt = 0

    def epoch_size(self, cases: int) -> int:
        """How many draws an epoch makes from this many cases."""
        return self.cases_per_epoch or max(cases, self.fewest_per_epoch)


class Recipe(RecipeTable):
    model: str
    features: FeatureSettings
    network: dict[str, Any]
    training: TrainingSettings

    @property
    def network_type(self) -> type[Network]:
        return network_type(self.model)

    def build(self, shape: Shape) -> Network:
        """A network with these settings and new weights."""
        return self.network_type(shape, self.network_type.settings_type(**self.network))

    def changed(self, tables: Tables) -> "Recipe":
        """This recipe with some keys replaced, checked as a whole."""
        types: dict[str, type[RecipeTable]] = {
            "features": FeatureSettings,
            "network": self.network_type.settings_type,
            "training": TrainingSettings,
        }
        current, checked = self.model_dump(), {}
        for table, keys in tables.items():
            if table not in types or not isinstance(keys, dict):
                raise InputError(f"'{table}' is an unknown recipe key. Use [{'], ['.join(types)}].")
            for key in sorted(keys.keys() - types[table].model_fields.keys()):
                hint = suggestion(key, types[table].model_fields)
                raise InputError(f"'{key}' is an unknown recipe key in [{table}].{hint}")
        for table, settings_type in types.items():
            try:
                checked[table] = settings_type(
                    **current[table] | tables.get(table, {})
                ).model_dump()
            except ValidationError as error:
                raise InputError(f"In the recipe's [{table}], {describe(error)}") from error
        return Recipe.model_validate({"model": self.model, **checked})

    def with_training(self, **keys: Any) -> "Recipe":
        """With each training key that is given and is not None."""
        return self.changed({"training": {k: v for k, v in keys.items() if v is not None}})

    def changed_for_model(self, tables: Tables) -> "Recipe":
        """Plain tables apply to any model, and [NAME.table] to that model alone."""
        common = {name: keys for name, keys in tables.items() if name not in NETWORKS}
        return self.changed(common).changed(tables.get(self.model, {}))

    def changed_by_file(self, path: Path) -> "Recipe":
        """This recipe with the changes in a TOML file."""
        try:
            return self.changed_for_model(tomllib.loads(path.read_text("utf-8-sig")))
        except (OSError, ValueError, AttributeError, InputError) as error:
            raise InputError(f"{path}: {error}") from error


def load_recipe(model: str, path: Path | None = None) -> Recipe:
    """The `recipe.toml` in the model's folder, with a file's changes if one is given."""
    kind = network_type(model)
    if kind.gives != "verdict":
        raise InputError(
            f"'{model}' is a head on a pretrained model, and learns from labelled {kind.gives}, "
            "not from labelled cases. See the manual's page on training."
        )
    recipe = Recipe(
        model=model, features=FeatureSettings(), network={}, training=TrainingSettings()
    )
    for tables in _default_tables(kind.__module__.split(".")[-2]):
        recipe = recipe.changed_for_model(tables)
    return recipe.changed_by_file(path) if path else recipe


def _default_tables(folder: str) -> list[Tables]:
    """A model folder's recipe, after the one that it extends."""
    tables = tomllib.loads((files("rumorcore.models") / folder / "recipe.toml").read_text("utf-8"))
    base = tables.pop("extends", None)
    return [*(_default_tables(base) if base else ()), tables]
