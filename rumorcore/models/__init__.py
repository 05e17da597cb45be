"""The models, a folder each, with their shared parts, checkpoints and `table` of names."""
