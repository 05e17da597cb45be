"""The evidence reader: its examples, its fitting and its measurement."""
