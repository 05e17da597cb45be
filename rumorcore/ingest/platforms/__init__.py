"""What platforms and their collectors export: one module a format."""
