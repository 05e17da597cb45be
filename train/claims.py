"""Builds the default GET."""

from rumorcore.training.recipe import load_recipe
from rumorcore.training.train import train_checkpoint
from train.common import RECIPES, examples_of, fitter, work
from train.shipping import ship


def main() -> None:
    recipe = load_recipe("get", RECIPES / "claims.toml")
    examples = examples_of("snopes", "politifact")
    ship(train_checkpoint(recipe, examples, work() / "get", fitter(), overwrite=True).checkpoint)


if __name__ == "__main__":
    main()
