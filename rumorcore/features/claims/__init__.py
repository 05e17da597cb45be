"""Claims and their evidence to tensors."""
