"""The experiments. Run each from the repository's root, as `python -m train.NAME`."""
