"""Recipes, splits, fitting, calibration and metrics."""
