"""Checks every model on a GPU against the CPU, trains each, and records their speeds."""
