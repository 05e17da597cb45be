"""Cases to the tensors that networks read."""
