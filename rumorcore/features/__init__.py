"""Schema objects to the tensors that the networks read."""
