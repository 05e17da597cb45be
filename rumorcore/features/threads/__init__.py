"""Threads to tensors."""
