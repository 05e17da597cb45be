"""The evidence reader: whether a passage supports or refutes a claim."""
