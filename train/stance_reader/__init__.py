"""Builds the stance reader, and measures it."""
