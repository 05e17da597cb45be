"""Saving, loading and publishing trained models."""
